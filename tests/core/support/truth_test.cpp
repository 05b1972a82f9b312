// Calls each op's example in each dtype, and compares what happens with the support table.
#include <cstring>
#include <list>

#include "opdock/sparse_view.hpp"
#include "tests/support/runtimes.hpp"
#include "tests/support/scratch_folder.hpp"

namespace opdock::test {
namespace {

/// Ones suit a divisor or a probability, and zeros an index. With `offsets`, a long vector of
/// integers is 0, 2, 2 and so on, as the rows of a sparse example need.
enum class Fill : uint8_t { ones, zeros, offsets };

/// An op's example on a platform of the current runtime.
class Example {
 public:
  Example(const od_op* op, DType dtype, const std::string& platform, Fill fill)
      : platform_(platform), fill_(fill) {
    od_value example{};
    check(api().op_example(Context::current().get(), op, dtype, &example));
    placeholders_ = Value(example);
    arguments_ = items_of(filled(example));
  }

  std::span<const od_value> arguments() const { return arguments_; }
  bool starts_with(DType dtype) const { return first_dtype_ == dtype; }

 private:
  od_value filled(const od_value& value) {
    if (value.tag == OD_TAG_LIST) {
      std::vector<od_value>& items = lists_.emplace_back();
      std::ranges::transform(items_of(value), std::back_inserter(items),
                             [this](const od_value& item) { return filled(item); });
      if (is_sparse(value)) {
        first_dtype_ = tensors_.size() <= 3 ? SparseView(value).values().dtype() : first_dtype_;
      }
      return to_value(items);
    }
    const TensorView like = tensor_of(value);
    first_dtype_ = like && tensors_.empty() ? like.dtype() : first_dtype_;
    return like ? to_value(tensors_.emplace_back(on_cpu(like).to(platform_))) : value;
  }

  Tensor on_cpu(TensorView like) const {
    if (fill_ == Fill::offsets && is_integer(like.dtype()) && like.rank() == 1 &&
        like.count() > 2) {
      return ops::cast(ops::minimum(ops::iota(like.count()) * 2, 2), like.dtype());
    }
    if (class_of(like.dtype()) != DTypeClass::storage) {
      return ops::full(like.sizes(), fill_ == Fill::zeros ? 0 : 1, like.dtype());
    }
    const Tensor zeros = Tensor::empty(like.sizes(), like.dtype());
    std::memset(zeros.view().data(), 0, like.count() * bits_of(like.dtype()) / 8);
    return zeros;
  }

  std::string platform_;
  Fill fill_;
  DType first_dtype_ = OD_NO_DTYPE;
  Value placeholders_;
  std::vector<Tensor> tensors_;
  std::list<std::vector<od_value>> lists_;
  std::span<const od_value> arguments_;
};

struct Outcome {
  std::optional<Error> error;
  bool had_dtype = true;  // An example keeps to the dtypes that its parameters allow.
  bool had_own_kernel = false;
};

Outcome call_once(const od_op* op, DType dtype, const std::string& platform, Fill fill) {
  Outcome outcome;
  try {
    const Example example(op, dtype, platform, fill);
    outcome.had_dtype = example.starts_with(dtype);
    const Using device(Context::current().device(platform));
    const std::string meaning = query::describe(op).meaning->name;
    for (const query::Candidate& each : query::explain(op, example.arguments())) {
      const bool is_kernel = each.chosen && !each.plugin.empty() && each.plugin != "composite";
      outcome.had_own_kernel = outcome.had_own_kernel || (is_kernel && each.op == meaning);
    }
    Op(op->name).call(example.arguments());
    Context::current().synchronize();
  } catch (const Error& error) {
    outcome.error = error;
  }
  return outcome;
}

Outcome call(const Runtime& runtime, const od_op* op, DType dtype, const std::string& platform) {
  const Using scope(runtime.context());
  Outcome outcome;
  for (const Fill fill : {Fill::ones, Fill::zeros, Fill::offsets}) {
    outcome = call_once(op, dtype, platform, fill);
    if (!outcome.error || outcome.error->code() == OD_UNSUPPORTED ||
        outcome.error->code() == OD_INVALID_TYPE) {
      break;
    }
  }
  return outcome;
}

class Truth : public testing::Test {
 protected:
  /// Gives the number of unconditional cells that it called. Of the cells whose calls may compile
  /// kernels, it calls one in `stride`.
  int compare_cells(const std::string& platform, int stride = 1) {
    const Using scope(strict_.context());
    int unconditional = 0;
    int costly = 0;
    for (const od_op* op : query::ops()) {
      const std::vector<query::Support> routes = query::support({op}, {platform});
      for (int number = OD_BOOL; number <= OD_STRING; ++number) {
        const auto dtype = static_cast<DType>(number);
        const auto route = std::ranges::find_if(
            routes, [&](const auto& each) { return std::ranges::count(each.dtypes, dtype) > 0; });
        SCOPED_TRACE(text(op->name, " in ", dtype, " on ", platform));
        if (route == routes.end() || route->how == OD_HOW_NONE) {
          const Outcome outcome = call(lenient_, op, dtype, platform);
          EXPECT_TRUE(outcome.error || (route == routes.end() && !outcome.had_dtype))
              << "it runs, and the table says that it does not";
        } else if ((route->how <= OD_HOW_COMPOSED && route->plugins.empty()) ||
                   costly++ % stride == 0) {
          compare(*route, dtype);
          unconditional += route->conditions.empty() ? 1 : 0;
        }
      }
    }
    return unconditional;
  }

  const ScratchFolder folder_;  // Some ops write files.
  const Runtime strict_{options(OD_FALLBACK_ERROR)};
  const Runtime lenient_{options(OD_FALLBACK_SILENT)};

 private:
  static RuntimeOptions options(od_fallback fallback) {
    return {.fallback = fallback,
            .plugin_paths = {OPDOCK_TEST_PLUGINS "/acme.so"},
            .logger = {nullptr, [](void* /*user*/, od_log_kind /*kind*/, const char* /*text*/) {}}};
  }

  void compare(const query::Support& route, DType dtype) const {
    const Outcome strict = call(strict_, route.op, dtype, route.platform);
    const bool leaves =
        strict.error && std::strstr(strict.error->what(), "falling back") != nullptr;
    const Outcome outcome = leaves ? call(lenient_, route.op, dtype, route.platform) : strict;
    if (!route.conditions.empty() && outcome.error && outcome.error->code() == OD_UNSUPPORTED) {
      return;
    }
    ASSERT_FALSE(outcome.error) << outcome.error->what();
    if (route.how == OD_HOW_FALLBACK || route.conditions.empty()) {
      EXPECT_EQ(leaves, route.how == OD_HOW_FALLBACK) << (leaves ? strict.error->what() : "");
    }
    if (route.how != OD_HOW_FALLBACK && route.conditions.empty()) {
      EXPECT_EQ(outcome.had_own_kernel, route.how == OD_HOW_NATIVE && !route.plugins.empty());
    }
  }
};

TEST_F(Truth, OfEveryCellOnTheCpu) { EXPECT_GT(compare_cells("cpu"), 5000); }

TEST_F(Truth, OfEveryCellOnAPlatformWithAFewKernels) { EXPECT_GT(compare_cells("acme"), 4000); }

TEST_F(Truth, OfTheCellsOnEachOtherAvailablePlatform) {
  std::vector<query::Platform> others = query::platforms(/*probe=*/true);
  std::erase_if(others, [](const query::Platform& platform) {
    return platform.name == "cpu" || platform.availability != OD_AVAILABLE;
  });
  if (others.empty()) {
    GTEST_SKIP() << "this machine has no device but the CPU";
  }
  // These compile thousands of kernels for all their cells, at half a second each.
  const int stride = std::getenv("OPDOCK_TEST_EVERY_CELL") != nullptr ? 1 : 59;
  for (const query::Platform& platform : others) {
    EXPECT_GT(compare_cells(platform.name, stride), 0);
  }
}

}  // namespace
}  // namespace opdock::test
