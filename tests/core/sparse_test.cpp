#include "tests/support/runtimes.hpp"

namespace opdock::test {
namespace {

using testing::ElementsAre;

CSRTensor diagonal_matrix() {
  return ops::make_csr(Tensor::from({0, 1, 2}), Tensor::from({0, 1}), Tensor::from({2.0F, -3.0F}),
                       {2, 2});
}

TEST(SparseTensors, PassThroughOpsAndOutliveTheirCopies) {
  const TestRuntime runtime;
  std::vector<COOTensor> parts{ops::csr_to_coo(ops::csr_abs(diagonal_matrix()))};
  parts.push_back(ops::csr_to_coo(ops::csr_mm(diagonal_matrix(), diagonal_matrix())));
  const COOTensor joined = ops::coo_concat(parts, 1);
  parts.clear();
  EXPECT_EQ(joined.sizes(), (Dims{2, 4}));
  EXPECT_THAT(floats(ops::coo_to_dense(joined)), ElementsAre(2, 0, 4, 0, 0, 3, 0, 9));
}

TEST(SparseTensors, AreCheckedAsLists) {
  const TestRuntime runtime;
  const CSRTensor matrix = diagonal_matrix();
  EXPECT_ERROR(ops::csr_abs(matrix.with_values(counting({3}))), "indices has shape [2]");
  const od_value cut_short = to_value(items_of(matrix.value()).first(3));
  EXPECT_ERROR(Op("csr_abs").call({&cut_short, 1}), "x must be a well-formed CSRTensor");
}

}  // namespace
}  // namespace opdock::test
