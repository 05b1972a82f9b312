// `opdock explain`: dispatches the spec's example, with the shapes that were asked for.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <list>

#include "opdock/call.hpp"
#include "registry/dtype_set.hpp"
#include "tools/cli/queries/survey.hpp"
#include "tools/cli/sizes.hpp"
#include "tools/cli/table.hpp"

namespace opdock::cli {
namespace {

/// An example's arguments, whose tensors and shape parameters take given shapes in turn.
class Call {
 public:
  Call(const Op& op, DType dtype, std::span<const std::string> shapes)
      : op_(op.get()), shapes_(shapes) {
    od_value example{};
    check(api().op_example(Context::current().get(), op_, dtype, &example));
    example_ = Value(example);
    for (const od_value& argument : items_of(example)) {
      const bool is_shape = op_->parameters[arguments_.size()]->type == OD_PARAM_SHAPE;
      arguments_.push_back(is_shape && !shapes_.empty() ? next_shape() : reshaped(argument));
    }
    require(shapes_.empty(), op_->name, " takes ", shapes.size() - shapes_.size(),
            " of --shape, and got ", shapes.size());
  }

  std::span<const od_value> arguments() const { return arguments_; }

  std::string describe() const {
    std::vector<std::string> parts;
    for (size_t index = 0; index < arguments_.size(); ++index) {
      const od_parameter& parameter = *op_->parameters[index];
      if (const std::string value = describe(arguments_[index], parameter); !value.empty()) {
        parts.push_back(text(parameter.name, "=", value));
      }
    }
    return fmt::format("{}({})", op_->name, fmt::join(parts, ", "));
  }

 private:
  /// Empty for what is not worth showing.
  static std::string describe(const od_value& value, const od_parameter& parameter) {
    std::vector<std::string> items;
    switch (value.tag) {
      case OD_TAG_TENSOR:
        return text(tensor_of(value).dtype(), tensor_of(value).sizes());
      case OD_TAG_LIST:
        for (const od_value& item : items_of(value)) {
          items.push_back(describe(item, parameter));
        }
        return items.empty() ? "" : fmt::format("[{}]", fmt::join(items, ", "));
      case OD_TAG_DTYPE:
        return text(plain_of<DType>(value));
      case OD_TAG_ENUM:
        return parameter.choices[value.as.integer];
      case OD_TAG_BOOL:
        return value.as.integer != 0 ? "true" : "false";
      default:
        return is_scalar(value) ? fmt::to_string(real_of(value)) : "";
    }
  }

  Dims take_sizes() {
    const Dims sizes = parse_sizes(shapes_.front());
    shapes_ = shapes_.subspan(1);
    return sizes;
  }

  od_value next_shape() {
    std::vector<od_value>& items = lists_.emplace_back();
    for (const int64_t size : take_sizes()) {
      items.push_back(to_value(size));
    }
    return to_value(items);
  }

  od_value reshaped(const od_value& value) {
    if (value.tag == OD_TAG_LIST) {
      std::vector<od_value>& items = lists_.emplace_back();
      for (const od_value& item : items_of(value)) {
        items.push_back(reshaped(item));
      }
      return to_value(items);
    }
    if (!is_tensor(value) || shapes_.empty()) {
      return value;
    }
    return to_value(
        tensors_.emplace_back(Tensor::placeholder(take_sizes(), tensor_of(value).dtype())));
  }

  const od_op* op_;
  std::span<const std::string> shapes_;
  Value example_;
  std::vector<Tensor> tensors_;
  std::list<std::vector<od_value>> lists_;
  std::vector<od_value> arguments_;
};

/// None if only manifests can answer: for a variant, a bare manifest or an absent platform.
std::optional<Context> device_for(const ExplainOptions& options) {
  try {
    if (options.sources.manifests.empty()) {
      return Context::current().device(options.platform);
    }
  } catch (const Error&) {
    const bool is_documented = columns_for({options.platform}, false).front().is_documented;
    require(!is_documented, "documentation has no dispatch to explain");
  }
  return std::nullopt;
}

}  // namespace

void explain_op(const ExplainOptions& options) {
  const UsingSources sources(options.sources);
  const std::optional<Context> device = device_for(options);
  const Using on_device(device.value_or(Context::current()));
  const Op op(options.op);
  const Call call(op, options.dtype.empty() ? OD_NO_DTYPE : parse_dtype(options.dtype),
                  options.shapes);
  const std::string place = device ? device->platform() : options.platform + ", as declared";
  fmt::print("{}\n\n", printable(text(call.describe(), " on ", place)));
  std::fflush(stdout);

  Table table({"", "op", "plugin", "platform", "priority", "reason"});
  for (const query::Candidate& candidate :
       device ? query::explain(op.get(), call.arguments())
              : query::explain(op.get(), call.arguments(), options.platform)) {
    const bool is_core = candidate.plugin.empty();
    table.add({candidate.chosen ? "chosen" : "", candidate.op,
               is_core ? "(core)" : candidate.plugin, candidate.platform,
               is_core ? "" : std::to_string(candidate.priority), candidate.reason});
  }
  table.print();
}

}  // namespace opdock::cli
