// Factorisations and solvers, on matrices that are conditioned well enough to have one answer.
#include "tools/conformance/suite.hpp"

namespace opdock::conformance {
namespace {

constexpr Tolerance kFactored{Tolerance::Kind::general, 128};

std::vector<Dims> square_shapes() {
  return {{3, 3}, {1, 1}, {2, 3, 8, 8}, {700, 4, 4}, {2, 33, 33}, {150, 150}, {0, 3, 3}, {2, 0, 0}};
}

std::vector<Dims> matrix_shapes() {
  std::vector<Dims> shapes = square_shapes();
  shapes.insert(shapes.end(), {{2, 5, 3}, {2, 3, 5}, {170, 70}, {70, 170}, {4, 0}});
  return shapes;
}

Dims with_last(Dims sizes, int64_t size) {
  sizes.back() = size;
  return sizes;
}

/// One element for each step of a factorisation of these matrices.
Dims per_step(Dims sizes) {
  const int64_t columns = sizes.back();
  sizes.erase(sizes.size() - 1);
  return with_last(sizes, std::min(sizes.back(), columns));
}

/// The case, and the same in each layout that the kernel takes.
void add_with_layouts(Suite& suite, const Case& call) {
  suite.add_essential(call);
  for (const Arrangement arrangement : {Arrangement::misaligned, Arrangement::transposed,
                                        Arrangement::reversed, Arrangement::padded}) {
    Case arranged = call;
    std::ranges::for_each(arranged.operands(),
                          [&](Operand* operand) { operand->arrangement = arrangement; });
    suite.add(arranged);
  }
}

void add_each(Suite& suite, const std::vector<Dims>& shapes, Fill fill) {
  for (const Dims& sizes : shapes) {
    add_with_layouts(suite, suite.call({{"input", suite.tensor(sizes, fill)}}, kFactored));
  }
}

}  // namespace

void generate_lu_factor(Suite& suite) {
  add_each(suite, matrix_shapes(), Fill::dominant);
  // These swap rows.
  add_each(suite, {{5, 3, 3}, {20, 4}, {2, 9}}, Fill::ordinary);
}

void generate_qr_factor(Suite& suite) { add_each(suite, matrix_shapes(), Fill::dominant); }

void generate_cholesky_factor(Suite& suite) {
  add_each(suite, square_shapes(), Fill::dominant);
  // These are not positive definite.
  add_each(suite, {{9, 5, 5}, {70, 70}}, Fill::ordinary);
}

void generate_swap_rows(Suite& suite) {
  for (const Dims& sizes : matrix_shapes()) {
    const int64_t rows = sizes[sizes.size() - 2];
    // The second may reach past the last row.
    for (const int64_t last : {std::max<int64_t>(rows - 1, 0), rows}) {
      const Operand pivots{int64, per_step(sizes), Fill::range, Arrangement::dense, 0, last};
      add_with_layouts(suite, suite.call({{"input", suite.tensor(sizes)}, {"pivots", pivots}}));
    }
  }
}

void generate_solve_triangular(Suite& suite) {
  for (const char* triangle : {"lower", "upper", "unit_lower"}) {
    for (const Dims& sizes : square_shapes()) {
      const Case call = suite.call({{"matrix", suite.tensor(sizes, Fill::dominant)},
                                    {"rhs", suite.tensor(with_last(sizes, 5))},
                                    {"triangle", triangle}},
                                   kFactored);
      add_with_layouts(suite, call);
      suite.add(call.with("adjoint", true));
      suite.add(call.with("rhs", suite.tensor({sizes.back(), 1})));
      // A matrix of zeros is singular.
      suite.add(call.with("matrix", suite.tensor(sizes, Fill::range)));
    }
  }
}

void generate_apply_reflectors(Suite& suite) {
  for (const Dims& sizes : matrix_shapes()) {
    const Case call = suite.call({{"reflectors", suite.tensor(sizes, Fill::dominant)},
                                  {"scales", suite.tensor(per_step(sizes))},
                                  {"other", suite.tensor(with_last(sizes, 7))}},
                                 kFactored);
    add_with_layouts(suite, call);
    suite.add(call.with("adjoint", true));
  }
}

void generate_svd_factor(Suite& suite) {
  for (const Dims& sizes : matrix_shapes()) {
    const Case call =
        suite.call({{"input", suite.tensor(sizes)}, {"vectors", "omitted"}}, kFactored);
    add_with_layouts(suite, call);
    suite.add(call.filled(Fill::special));
  }
}

void generate_eigenvalues(Suite& suite) {
  add_each(suite, {{1, 1}, {700, 1, 1}, {0, 3, 3}}, Fill::ordinary);
  add_each(suite, {{3, 3}, {40, 40}}, Fill::nans);
}

}  // namespace opdock::conformance
