// What matmul and conv share: operands, epilogues and packed weights in oneDNN's terms.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <oneapi/dnnl/dnnl.hpp>
#include <optional>
#include <vector>

#include "opdock/plugin.hpp"
#include "opdock/plugin/product.hpp"
#include "plugins/onednn/instance.hpp"

namespace opdock::onednn {

using Layout = dnnl::memory::desc;

/// Of float32. It declines strides that are not positive.
Layout layout_of(const Dims& sizes, const Dims& strides);
/// Of float32, in an order that oneDNN chooses.
Layout any_layout(const Dims& sizes);

/// A call's tensors. The bias may be null.
struct Operands {
  TensorView input;
  TensorView weights;
  TensorView bias;
  TensorView output;
  std::span<const od_value> epilogue_inputs;
};

/// How oneDNN is to see a call.
struct Description {
  Layout input;
  Layout weights;
  Layout bias;
  Layout output;
  /// For the weights, if they are to be reordered. It must not depend on the batch or the length.
  std::optional<Layout> packed_weights;
  std::span<const od_instruction> epilogue;
  /// The layout of one of the epilogue's inputs, with size 1 wherever it is broadcast.
  std::function<Layout(int index)> epilogue_input;
  /// Gives an empty descriptor if oneDNN has no implementation.
  std::function<dnnl::primitive_desc(const Layout& weights, const dnnl::primitive_attr&)> describe;
};

/// The settings that every primitive has. It also tells oneDNN the host's thread count, which it
/// keeps for each thread.
dnnl::primitive_attr strict_attributes(const Setup& setup);

/// Declines unless oneDNN has a compiled implementation.
void require_fast(const dnnl::primitive_desc& descriptor);

class Primitive {
 public:
  Primitive(Setup& setup, const Operands& operands, const Description& description);
  Primitive(const Primitive&) = delete;
  Primitive& operator=(const Primitive&) = delete;
  ~Primitive();

  void run(const Call& call, const Operands& operands) const;

 private:
  struct Execution;

  /// One of oneDNN's arguments, and where its data is in a run.
  struct Argument {
    int name;
    Layout layout;
    std::function<void*(const Call&, const Operands&)> address;
  };

  dnnl::post_ops translate_epilogue(const Operands& operands, const Description& description);

  std::vector<Argument> arguments_;
  dnnl::primitive primitive_;
  float divisor_ = 1;
  /// That of the last run, unless another thread has it now.
  mutable std::atomic<Execution*> spare_ = nullptr;
};

}  // namespace opdock::onednn
