#include "plugins/device/program.hpp"

#include "device_sources.hpp"
#include "plugins/device/platform.hpp"
#include "plugins/device/spelling.hpp"

namespace opdock::device {
namespace {

/// Indices have 32 bits while everything is below this, which leaves room to add a few of them.
constexpr int64_t kNarrowLimit = int64_t{1} << 29;
/// Words that are kept for handles' offsets and scalars, which cannot be written into the source.
constexpr size_t kReservedWords = Launch::kMaxHandles + (2 * OD_MAX_FORMULA_INPUTS);

/// The file of base functions for a dtype, under the macros that it is written in.
std::string functions_of(DType dtype) {
  const bool is_double = dtype == float64 || dtype == complex128;
  const SourceFile& file = is_complex(dtype)    ? sources::kComplex
                           : is_floating(dtype) ? sources::kReal
                                                : sources::kInteger;
  return text("#define T ", type_name(dtype), "\n#define PART ", is_double ? "f64" : "f32",
              "\n#define WRAPPING ", bytes_of(dtype) == 8 ? "u64" : "u32", "\n#define IS_SIGNED ",
              is_signed(dtype), "\n#line 1 \"", file.name, "\"\n", file.text,
              "#undef T\n#undef PART\n#undef WRAPPING\n#undef IS_SIGNED\n");
}

/// The dtype that a scalar is sent in. The device casts it from there, as it would an element.
DType sent_dtype(const od_value& scalar, DType wanted, bool has_float64) {
  const bool is_narrow = wanted == float32 || wanted == complex64 || !has_float64;
  switch (scalar.tag) {
    case OD_TAG_FLOAT:
      return is_narrow ? float32 : float64;
    case OD_TAG_COMPLEX:
      return is_narrow ? complex64 : complex128;
    default:
      return scalar.tag == OD_TAG_UINT ? uint64 : int64;
  }
}

}  // namespace

Program::Program(Setup& setup) : setup_(setup) {}

std::string Program::use(DType dtype) {
  if ((dtype == float64 || dtype == complex128) &&
      !Platform::of(setup_).backend().has_float64(Queue::of(setup_).device)) {
    decline("the device has no float64");
  }
  if (is_complex(dtype)) {
    dtypes_.insert(dtype == complex64 ? float32 : float64);
  }
  dtypes_.insert(widened(dtype));
  return type_name(dtype);
}

void Program::define_type(std::string_view name, DType dtype, DType from) {
  use(from);
  define(name, use(dtype));
  define(text(name, "_OF(x)"), cast_expression("(x)", from, dtype));
}

void Program::tensor(const std::string& name, TensorView tensor, DType dtype, int64_t shift) {
  int64_t reach = 0;
  for (int axis = 0; axis < tensor.rank(); ++axis) {
    reach += std::abs(tensor.stride(axis)) * (tensor.size(axis) - 1);
  }
  note_reach(reach);
  const std::span outputs(setup_.raw().outputs, setup_.raw().output_count);
  const auto output = std::ranges::find(outputs, tensor.get());
  Origin origin = output != outputs.end()
                      ? Origin{Origin::Kind::output, static_cast<size_t>(output - outputs.begin())}
                      : argument_origin([&](const od_value& value) {
                          return tensor_of(value).get() == tensor.get();
                        });
  origin.shift = shift * bytes_of(dtype);
  pointer(name, use(dtype), origin);
}

void Program::scratch(const std::string& name, size_t offset, const std::string& type) {
  pointer(name, type, {.kind = Origin::Kind::scratch, .shift = static_cast<int64_t>(offset)});
}

void Program::late_tensor(const std::string& name, DType dtype) {
  pointer(name, use(dtype), {Origin::Kind::late});
}

void Program::fault() { pointer("fault", "Fault", {Origin::Kind::fault}); }

void Program::shared(const std::string& name, const std::string& type, int64_t count) {
  filling_ += text("  SHARED ", type, " ", name, "[", count, "];\n");
  field(text("LOCAL ", type, "*"), name, name);
}

void Program::index(const std::string& name, int64_t value) {
  note_reach(value);
  field("Index", name, "(Index)" + word(value));
}

// For n below 2^31, n / value is (n + n * multiplier / 2^32) / 2^shift, with each division rounded
// down.
void Program::divisor(const std::string& name, int64_t value) {
  note_reach(value);
  const uint64_t size = std::clamp<int64_t>(value, 1, kNarrowLimit);
  const int shift = std::bit_width(size - 1);
  const uint64_t multiplier = ((((uint64_t{1} << shift) - size) << 32) / size) + 1;
  const std::string whole = word(std::max<int64_t>(value, 1));
  field(
      "Divisor", name,
      text("make_divisor(", whole, ", ", word(static_cast<int64_t>(multiplier << 8) | shift), ")"));
}

void Program::scalar(const std::string& name, const od_value& value, DType dtype) {
  const bool has_float64 = Platform::of(setup_).backend().has_float64(Queue::of(setup_).device);
  const DType sent = sent_dtype(value, dtype, has_float64);
  const Origin origin = argument_origin([&](const od_value& each) { return &each == &value; });
  const bool varies = origin.position < setup_.args().size();
  if (varies) {
    launch_.scalars.push_back({origin, sent, launch_.words.size()});
  }
  std::string parts;
  const std::array bits = scalar_words(value, sent);
  for (const int64_t part : std::span(bits).first(is_complex(sent) ? 2 : 1)) {
    parts += parts.empty() ? "" : ", ";
    parts += varies ? text("words.rest[", launch_.words.size(), "]") : word(part);
    launch_.words.resize(launch_.words.size() + (varies ? 1 : 0));
  }
  filling_ +=
      text("  const ", use(sent), " ", name, " = ", use(sent), "_from_bits(", parts, ");\n");
  field(use(dtype), name, cast_expression(name, sent, dtype));
}

void Program::walk(const std::string& name, const Axes& axes) {
  const auto [sizes, strides] = axes.merged();
  note_reach(product(sizes));
  place_size_ = std::max(place_size_, strides.size());
  std::string body;
  for (int axis = sizes.size() - 1; axis >= 0; --axis) {
    const std::string size = text(name, "_size", axis);
    if (axis > 0) {
      divisor(size, sizes[axis]);
    }
    body += axis > 0 ? text("  along = split(&position, call->", size, ");\n")
                     : "  along = position;\n";
    for (size_t operand = 0; operand < strides.size(); ++operand) {
      // Over one axis, a zero is sent too: contiguous and broadcast operands then share a kernel.
      if (strides[operand][axis] != 0 || sizes.size() == 1) {
        const std::string stride = text(name, "_stride", axis, "_", operand);
        index(stride, strides[operand][axis]);
        body += text("  place.at[", operand, "] += along * call->", stride, ";\n");
      }
    }
  }
  functions_ += text("DEVICE Place ", name, "(const Call* call, Index position) {\n",
                     "  Place place = {{0}};\n  Index along;\n", body, "  return place;\n}\n");
}

Launch Program::finish(const SourceFile& file, int64_t blocks) {
  if (blocks > INT32_MAX) {
    fail(OD_UNSUPPORTED, "the result has too many elements for one launch");
  }
  if (launch_.memory.size() > Launch::kMaxHandles ||
      launch_.memory.size() + launch_.words.size() > Launch::kMaxWords) {
    fail(OD_UNSUPPORTED, "the formula reads too many tensors and scalars for one launch");
  }
  std::string settings =
      text("#define THREADS ", kThreads, "\n#define IS_WIDE ", is_wide_, "\n#define HAS_FLOAT64 ",
           dtypes_.contains(float64), "\n#define PLACE_SIZE ", place_size_, "\n");
  const std::string declarations =
      text(macros_, "typedef struct {\n", fields_, "} Call;\n", functions_);
  const std::string last = entry();
  std::string name = text(file.name, settings, declarations, last);
  std::ranges::for_each(dtypes_, [&](DType dtype) { name += name_of(dtype); });

  launch_.function = &Platform::of(setup_).function(Queue::of(setup_).device, name, [&] {
    std::string code = text(settings, sources::kCommon.text);
    std::ranges::for_each(dtypes_, [&](DType dtype) { code += functions_of(dtype); });
    return text(code, "#line 1 \"generated\"\n", declarations, "#line 1 \"", file.name, "\"\n",
                file.text, last);
  });
  launch_.blocks = blocks;
  launch_.words.insert(launch_.words.begin(), launch_.memory.size(), 0);
  for (Launch::Scalar& scalar : launch_.scalars) {
    scalar.word += launch_.memory.size();
  }
  return std::move(launch_);
}

Launch Program::finish_for_each(const SourceFile& file, int64_t count) {
  index("count", count);
  return finish(file, divide_up(count, kThreads));
}

void Program::field(const std::string& type, const std::string& name, const std::string& value) {
  fields_ += text("  ", type, " ", name, ";\n");
  filling_ += text("  call.", name, " = ", value, ";\n");
}

void Program::pointer(const std::string& name, const std::string& type, Origin origin) {
  const size_t position = launch_.memory.size();
  launch_.memory.push_back(origin);
  field(text("GLOBAL ", type, "*"), name,
        text("(GLOBAL ", type, "*)(handle", position, " + words.offsets[", position, "])"));
}

std::string Program::word(int64_t value) {
  if (launch_.words.size() + kReservedWords >= Launch::kMaxWords) {
    return text("(i64)0x", std::hex, static_cast<uint64_t>(value), "UL");
  }
  launch_.words.push_back(value);
  return text("words.rest[", launch_.words.size() - 1, "]");
}

void Program::note_reach(int64_t elements) {
  is_wide_ = is_wide_ || std::abs(elements) >= kNarrowLimit;
}

/// Its position is past the last argument if nothing matches.
Origin Program::argument_origin(const std::function<bool(const od_value&)>& matches) const {
  Origin origin{Origin::Kind::argument};
  for (const od_value& argument : setup_.args()) {
    const std::span items = items_of(argument);
    const auto item = std::ranges::find_if(items, matches);
    if (matches(argument) || item != items.end()) {
      origin.item = item != items.end() ? static_cast<int>(item - items.begin()) : -1;
      break;
    }
    ++origin.position;
  }
  return origin;
}

std::string Program::entry() const {
  std::string handles;
  for (size_t position = 0; position < launch_.memory.size(); ++position) {
    handles += text("GLOBAL char* handle", position, ", ");
  }
  return text("typedef struct { i64 offsets[", launch_.memory.size(), "]; i64 rest[",
              launch_.words.size(), "]; } Words;\nKERNEL void entry(", handles,
              "const Words words) {\n  Call call;\n", filling_, "  run(&call);\n}\n");
}

}  // namespace opdock::device
