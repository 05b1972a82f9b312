#include "plugins/onednn/primitive.hpp"

#include "plugins/onednn/host_pool.hpp"

namespace opdock::onednn {
namespace {

constexpr auto kFloat = dnnl::memory::data_type::f32;

dnnl::memory::dims dims_of(const Dims& dims) { return {dims.begin(), dims.end()}; }

void* pack(const Setup& setup, TensorView weights, const Layout& plain, Layout packed) {
  const auto& engine = engine_of(setup);
  const std::vector<uint8_t> blob = packed.get_blob();
  const std::string key = text(weights.strides()).append(blob.begin(), blob.end());
  const auto fill = [&](TensorView bytes) {
    HostPool pool(setup);
    dnnl::stream stream = dnnl::threadpool_interop::make_stream(engine, &pool);
    dnnl::memory source(plain, engine, weights.data());
    dnnl::memory target(packed, engine, bytes.data());
    dnnl::reorder(source, target).execute(stream, source, target);
  };
  return setup.pack(weights, key, packed.get_size(), fill).data();
}

/// oneDNN's own relu, clip and maximum turn NaN into 0. Its elu only selects, and so keeps NaN.
/// That leaves -0 for negative values, and adding 0 makes it +0.
void append_rectifier(dnnl::post_ops& steps) {
  steps.append_eltwise(dnnl::algorithm::eltwise_elu, /*alpha=*/0, /*beta=*/0);
  steps.append_eltwise(dnnl::algorithm::eltwise_linear, /*alpha=*/1, /*beta=*/0);
}

}  // namespace

Layout layout_of(const Dims& sizes, const Dims& strides) {
  // oneDNN recognises a layout only if the strides of axes of size 1 fit it too.
  Dims usual = strides;
  int64_t extent = 1;
  for (int axis = sizes.size() - 1; axis >= 0; --axis) {
    if (sizes[axis] == 1) {
      usual[axis] = extent;
    } else if (strides[axis] <= 0) {
      decline("an operand is reversed or repeated");
    }
    extent = std::max(extent, usual[axis] * sizes[axis]);
  }
  const Layout layout(dims_of(sizes), kFloat, dims_of(usual), /*allow_empty=*/true);
  if (!layout) {
    decline("an operand overlaps itself");
  }
  return layout;
}

Layout any_layout(const Dims& sizes) {
  return {dims_of(sizes), kFloat, dnnl::memory::format_tag::any};
}

dnnl::primitive_attr strict_attributes(const Setup& setup) {
  dnnl::error::wrap_c_api(dnnl_threadpool_interop_set_max_concurrency(setup.thread_count()),
                          "could not set oneDNN's thread count");
  dnnl::primitive_attr attributes;
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  attributes.set_fpmath_mode(dnnl::fpmath_mode::strict);
  return attributes;
}

void require_fast(const dnnl::primitive_desc& descriptor) {
  if (!descriptor ||
      std::string_view(descriptor.impl_info_str()).find("ref") != std::string::npos) {
    decline("oneDNN has no compiled kernel for these layouts");
  }
}

/// The objects that one run needs to itself.
struct Primitive::Execution {
  Execution(const Call& call, std::span<const Argument> arguments)
      : pool(call), stream(dnnl::threadpool_interop::make_stream(engine_of(call), &pool)) {
    for (const Argument& argument : arguments) {
      memories.emplace_back(argument.layout, engine_of(call), nullptr);
      bindings.push_back({argument.name, memories.back().get()});
    }
  }

  HostPool pool;
  dnnl::stream stream;
  std::vector<dnnl::memory> memories;
  std::vector<dnnl_exec_arg_t> bindings;
};

Primitive::Primitive(Setup& setup, const Operands& operands, const Description& description) {
  dnnl::primitive_attr attributes = strict_attributes(setup);
  attributes.set_post_ops(translate_epilogue(operands, description));
  const Layout weights = description.packed_weights.value_or(description.weights);
  const dnnl::primitive_desc descriptor = description.describe(weights, attributes);
  require_fast(descriptor);
  primitive_ = dnnl::primitive(descriptor);

  const auto add = [&](int name, const Layout& layout, TensorView Operands::* tensor) {
    arguments_.emplace_back(name, layout, [tensor](const Call&, const Operands& given) {
      return (given.*tensor).data();
    });
  };
  add(DNNL_ARG_SRC, description.input, &Operands::input);
  add(DNNL_ARG_DST, description.output, &Operands::output);
  if (operands.bias) {
    add(DNNL_ARG_BIAS, description.bias, &Operands::bias);
  }
  if (description.packed_weights) {
    void* packed = pack(setup, operands.weights, description.weights, weights);
    arguments_.emplace_back(DNNL_ARG_WEIGHTS, weights,
                            [packed](const Call&, const Operands&) { return packed; });
  } else {
    add(DNNL_ARG_WEIGHTS, weights, &Operands::weights);
  }
  if (const Layout scratch = descriptor.scratchpad_desc(); scratch.get_size() > 0) {
    const size_t offset = setup.reserve_scratch(scratch.get_size());
    arguments_.emplace_back(
        DNNL_ARG_SCRATCHPAD, scratch,
        [offset](const Call& call, const Operands&) { return call.scratch<void>(offset); });
  }
}

Primitive::~Primitive() { const std::unique_ptr<Execution> spare(spare_); }

dnnl::post_ops Primitive::translate_epilogue(const Operands& operands,
                                             const Description& description) {
  const auto simple = match_simple_epilogue(description.epilogue, float32);
  if (!simple) {
    decline("the epilogue is not of the form maximum(x / constant + tensors, 0)");
  }
  dnnl::post_ops steps;
  const auto append = [&](dnnl::algorithm algorithm, const Layout& layout, auto address) {
    arguments_.emplace_back(DNNL_ARG_ATTR_MULTIPLE_POST_OP(steps.len()) | DNNL_ARG_SRC_1, layout,
                            address);
    steps.append_binary(algorithm, layout);
  };
  if (simple->divisor != 1) {
    divisor_ = static_cast<float>(simple->divisor);
    const Dims ones = Dims::filled(description.output.get_ndims(), 1);
    append(dnnl::algorithm::binary_div, layout_of(ones, ones),
           [this](const Call&, const Operands&) { return &divisor_; });
  }
  for (const int index : simple->addends) {
    if (!is_tensor(operands.epilogue_inputs[index])) {
      decline("an input of the epilogue is a scalar");
    }
    append(dnnl::algorithm::binary_add, description.epilogue_input(index),
           [index](const Call&, const Operands& given) {
             return tensor_of(given.epilogue_inputs[index]).data();
           });
  }
  if (simple->rectifies) {
    append_rectifier(steps);
  }
  return steps;
}

void Primitive::run(const Call& call, const Operands& operands) const {
  std::unique_ptr<Execution> execution(spare_.exchange(nullptr));
  if (!execution) {
    execution = std::make_unique<Execution>(call, arguments_);
  }
  execution->pool.serve(call);
  for (size_t index = 0; index < arguments_.size(); ++index) {
    execution->memories[index].set_data_handle(arguments_[index].address(call, operands));
  }
  dnnl::error::wrap_c_api(dnnl_primitive_execute(primitive_.get(), execution->stream.get(),
                                                 static_cast<int>(execution->bindings.size()),
                                                 execution->bindings.data()),
                          "oneDNN could not run the primitive");
  execution.reset(spare_.exchange(execution.release()));
}

}  // namespace opdock::onednn
