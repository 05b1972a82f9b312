// Matrices in compressed rows. Their columns are drawn freely, so they repeat and are in no order.
#include "tools/conformance/suite.hpp"

namespace opdock::conformance {
namespace {

constexpr Tolerance kRowSums{Tolerance::Kind::general, 32};

Operand bounds(DType dtype, int64_t rows, int64_t entries) {
  return {dtype, {rows + 1}, Fill::rising, Arrangement::dense, 0, entries};
}

Operand columns(DType dtype, int64_t entries, int64_t count) {
  return {dtype, {entries}, Fill::range, Arrangement::dense, 0, count - 1};
}

/// Rows and entries: a few in each row, none, long rows, mostly empty rows, and enough for threads.
constexpr auto kShapes = std::to_array<std::pair<int64_t, int64_t>>(
    {{7, 20}, {3, 0}, {2, 700}, {300, 40}, {3001, 40'000}});

}  // namespace

void generate_sparse_pair(Suite& suite) {
  for (const DType index : {int32, int64}) {
    for (const auto& [rows, entries] : kShapes) {
      Case call = suite.call({{"a_indptr", bounds(index, rows, entries)},
                              {"a_indices", columns(index, entries, rows)},
                              {"a_values", suite.tensor({entries})},
                              {"b_indptr", bounds(index, rows, entries + 5)},
                              {"b_indices", columns(index, entries + 5, 1000)},
                              {"b_values", suite.tensor({entries + 5})}},
                             kRowSums);
      suite.add_essential(call);
      suite.add(call.filled(Fill::nans));
      suite.add(call.with("b_indices", columns(index, entries + 5, INT32_MAX)));
      suite.add(call.with("a_indptr", bounds(index, rows, entries + 1)));
    }
  }
}

void generate_sparse_dense_product(Suite& suite) {
  constexpr int64_t kInner = 50;
  for (const DType index : {int32, int64}) {
    for (const auto& [rows, entries] : kShapes) {
      for (const int64_t width : {1, 19, 75}) {
        const Case call = suite.call({{"indptr", bounds(index, rows, entries)},
                                      {"indices", columns(index, entries, kInner)},
                                      {"values", suite.tensor({entries})},
                                      {"dense", suite.tensor({kInner, width})}},
                                     kRowSums);
        suite.add_essential(call);
        suite.add(call.filled(Fill::nans));
        suite.add(call.with("indices", columns(index, entries, 2 * kInner)));
      }
    }
  }
}

}  // namespace opdock::conformance
