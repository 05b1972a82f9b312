#include "registry/dtype_set.hpp"

#include "registry/suggestion.hpp"

namespace opdock {
namespace {

struct Group {
  std::string_view name;
  bool (*contains)(DType);
};

constexpr std::array<Group, 6> kGroups{{
    {"integers", is_integer},
    {"floats", is_floating},
    {"complex", is_complex},
    {"reals", [](DType dtype) { return is_integer(dtype) || is_floating(dtype); }},
    {"numbers",
     [](DType dtype) { return is_integer(dtype) || is_floating(dtype) || is_complex(dtype); }},
    {"all", is_valid},
}};

std::vector<std::string_view> dtype_names() {
  std::vector<std::string_view> names;
  for (const DType dtype : DTypeSet::all().members()) {
    names.push_back(name_of(dtype));
  }
  return names;
}

}  // namespace

template <class Predicate>
void DTypeSet::add_where(Predicate predicate) {
  for (size_t index = 1; index < bits_.size(); ++index) {
    bits_[index] = bits_[index] || predicate(static_cast<DType>(index));
  }
}

DTypeSet::DTypeSet(std::span<const DType> dtypes) {
  std::ranges::for_each(dtypes, [this](DType dtype) { bits_.set(dtype); });
}

DTypeSet DTypeSet::parse(const Document& node) {
  std::vector<std::string_view> words = dtype_names();
  const size_t first_group = words.size();
  for (const Group& group : kGroups) {
    words.push_back(group.name);
  }
  DTypeSet set;
  for (const Document& item : node.items()) {
    const size_t index = item.choice("dtype", words);
    if (index < first_group) {
      set.bits_.set(find_dtype(words[index]));
    } else {
      set.add_where(kGroups[index - first_group].contains);
    }
  }
  return set;
}

DTypeSet DTypeSet::all() {
  DTypeSet set;
  set.add_where(is_valid);
  return set;
}

DTypeSet DTypeSet::computable() {
  DTypeSet set;
  set.add_where([](DType dtype) { return class_of(dtype) != DTypeClass::storage; });
  return set;
}

std::vector<DType> DTypeSet::members() const {
  std::vector<DType> dtypes;
  for (size_t index = 0; index < bits_.size(); ++index) {
    if (bits_[index]) {
      dtypes.push_back(static_cast<DType>(index));
    }
  }
  return dtypes;
}

std::vector<std::string_view> DTypeSet::words() const {
  std::array<std::string_view, kDTypes.size()> word_for{};
  // Each group comes after those within it.
  for (const Group& group : kGroups) {
    DTypeSet whole;
    whole.add_where(group.contains);
    for (size_t index = 0; (whole.bits_ & ~bits_).none() && index < bits_.size(); ++index) {
      word_for[index] = whole.bits_[index] ? group.name : word_for[index];
    }
  }
  std::vector<std::string_view> list;
  for (const DType dtype : members()) {
    const std::string_view word = word_for[dtype].empty() ? name_of(dtype) : word_for[dtype];
    if (list.empty() || list.back() != word) {
      list.push_back(word);
    }
  }
  return list;
}

std::ostream& operator<<(std::ostream& stream, const DTypeSet& set) {
  const std::vector<DType> dtypes = set.members();
  for (size_t index = 0; index < dtypes.size(); ++index) {
    if (index > 0) {
      stream << (index + 1 == dtypes.size() ? " or " : ", ");
    }
    stream << dtypes[index];
  }
  return stream;
}

DType parse_dtype(std::string_view name) {
  const DType dtype = find_dtype(name);
  if (dtype == OD_NO_DTYPE) {
    fail(OD_INVALID_TYPE, "unknown dtype \"", name, "\"",
         suggestion(lower_case(name), dtype_names()));
  }
  return dtype;
}

}  // namespace opdock
