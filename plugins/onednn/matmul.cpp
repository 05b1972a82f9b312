// The kernel of `matmul`.
#include "opdock/args/math/matmul.hpp"
#include "plugins/onednn/kernels.hpp"
#include "plugins/onednn/primitive.hpp"

namespace opdock::onednn {
namespace {

constexpr int64_t kTypicalRows = 256;

Operands operands_of(const CallBase& call) {
  const args::Matmul args(call.args());
  return {.input = args.input(),
          .weights = args.other(),
          .bias = nullptr,
          .output = call.output(0),
          .epilogue_inputs = args.epilogue_inputs()};
}

/// A batch axis that is broadcast gets size 1.
Layout matrices_of(const Product& product, const MatrixStrides& strides, int64_t rows,
                   int64_t columns) {
  Dims sizes = product.batch;
  for (int axis = 0; axis < sizes.size(); ++axis) {
    sizes[axis] = strides.batch[axis] == 0 ? 1 : sizes[axis];
  }
  return layout_of(sizes.append(Dims{rows, columns}),
                   Dims(strides.batch).append(Dims{strides.row, strides.column}));
}

/// The layout that oneDNN wants for a typical number of rows, which then serves every number.
Layout packed_layout(const Setup& setup, const Product& product) {
  const auto dense = [](const Dims& sizes) { return layout_of(sizes, contiguous_strides(sizes)); };
  const dnnl::matmul::primitive_desc typical(engine_of(setup), dense({kTypicalRows, product.depth}),
                                             any_layout({product.depth, product.columns}),
                                             dense({kTypicalRows, product.columns}),
                                             strict_attributes(setup), /*allow_empty=*/true);
  require_fast(typical);
  return typical.weights_desc();
}

void leave_slower_calls(const Setup& setup, const Product& product) {
  const auto& instance = setup.instance<Instance>();
  // For constant weights the answer must not depend on the rows, or both plugins would pack them.
  const bool is_packed = setup.input(1).is_constant() && product.right.is_shared();
  instance.leave_if_small(static_cast<double>(is_packed ? kTypicalRows : product.rows) *
                          static_cast<double>(product.depth * product.columns));
  instance.leave_without_avx512();
}

Description describe(const Setup& setup) {
  const args::Matmul args(setup.args());
  const Product product = product_of(args, setup.output(0));
  leave_slower_calls(setup, product);
  Description description;
  description.input = matrices_of(product, product.left, product.rows, product.depth);
  description.weights = matrices_of(product, product.right, product.depth, product.columns);
  description.output = matrices_of(product, product.output, product.rows, product.columns);
  if (args.other().is_constant() && product.batch.empty()) {
    description.packed_weights = packed_layout(setup, product);
  }
  description.epilogue = args.epilogue();
  description.epilogue_input = [product](int index) {
    const MatrixStrides& strides = product.extras[index];
    return matrices_of(product, strides, strides.row == 0 ? 1 : product.rows,
                       strides.column == 0 ? 1 : product.columns);
  };
  description.describe = [&setup, input = description.input, output = description.output](
                             const Layout& weights, const dnnl::primitive_attr& attributes) {
    return dnnl::matmul::primitive_desc(engine_of(setup), input, weights, output, attributes,
                                        /*allow_empty=*/true);
  };
  return description;
}

class Matmul {
 public:
  explicit Matmul(Setup& setup) : primitive_(setup, operands_of(setup), describe(setup)) {}

  void run(Call& call) const { primitive_.run(call, operands_of(call)); }

 private:
  Primitive primitive_;
};

}  // namespace

void add_matmul(Kernels& kernels) { kernels.add<Matmul>("matmul"); }

}  // namespace opdock::onednn
