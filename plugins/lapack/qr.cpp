// The kernels of `qr_factor` and `apply_reflectors`.
#include "opdock/args/primitives/factorizations.hpp"
#include "plugins/lapack/batch.hpp"
#include "plugins/lapack/kernels.hpp"
#include "plugins/lapack/openblas.hpp"

namespace opdock::lapack {
namespace {

int64_t reflectors_per_block(int64_t count) {
  return std::clamp<int64_t>(count, 1, count < 512 ? 32 : 64);
}

/// A run of reflectors as one, `I - V F adjoint(V)`, which applies in three products.
template <class T>
class BlockReflector {
 public:
  static int64_t room(int64_t rows, int64_t width) { return (rows + (2 * width)) * width; }

  /// The reflectors of `panel`, which starts on the diagonal, in `room` elements of memory.
  BlockReflector(const Matrix<T>& panel, T* memory)
      : vectors_(memory, panel.rows, panel.columns),
        factor_(vectors_.data + vectors_.count(), panel.columns, panel.columns) {}

  void fill(const Matrix<T>& panel, const T* scales) const {
    const int64_t width = panel.columns;
    copy(panel, vectors_);
    for (int64_t row = 0; row < width; ++row) {
      vectors_[row][row] = 1;
      std::fill(vectors_[row] + row + 1, vectors_[row] + width, T());
    }
    const Matrix<T> overlaps(factor_.data + factor_.count(), width, width);
    multiply<T>(1, {vectors_, true}, {vectors_}, 0, overlaps);
    std::fill_n(factor_.data, factor_.count(), T());
    for (int64_t row = width - 1; row >= 0; --row) {
      factor_[row][row] = scales[row];
      for (int64_t later = row + 1; later < width; ++later) {
        subtract_multiple(factor_[row] + later, scales[row] * overlaps[row][later],
                          factor_[later] + later, width - later);
      }
    }
  }

  /// `work` has two elements for each reflector and column of the target.
  void apply(const Matrix<T>& target, bool adjoint, T* work) const {
    const Matrix<T> projections(work, factor_.rows, target.columns);
    const Matrix<T> weights(work + projections.count(), factor_.rows, target.columns);
    multiply<T>(1, {vectors_, true}, {target}, 0, projections);
    multiply<T>(1, {factor_, adjoint}, {projections}, 0, weights);
    subtract_product(target, {vectors_}, {weights});
  }

 private:
  Matrix<T> vectors_;
  Matrix<T> factor_;
};

/// `scratch` has room for the panel and one more row.
template <class T>
void qr_of_panel(const Matrix<T>& panel, T* scales, T* scratch) {
  const Matrix<T> turned(scratch, panel.columns, panel.rows);
  transpose(panel, turned);
  lapack_int info = 0;
  const Turn turn;
  routine<T>(LAPACK_sgeqr2, LAPACK_dgeqr2, LAPACK_cgeqr2, LAPACK_zgeqr2)(
      Integer(panel.rows), Integer(panel.columns), turned.data, Integer(turned.stride), scales,
      scratch + turned.count(), &info);
  succeeded(info);
  transpose(turned, panel);
}

template <class T>
class QrFactor {
 public:
  explicit QrFactor(Setup& setup) : QrFactor(setup, args::QrFactor(setup.args()).input()) {}

  void run(Call& call) const {
    batch_.for_each(call, [&](int64_t index, const Team& team) {
      const Matrix<T> matrix = batch_.matrix<T>(call.output(0), index);
      team.copy(batch_.matrix<T>(call.input(0), index), matrix);
      factor(team, matrix, batch_.vector<T>(call.output(1), index).data());
    });
  }

 private:
  QrFactor(Setup& setup, TensorView input)
      : width_(reflectors_per_block(steps_of(input))),
        room_(BlockReflector<T>::room(input.size(-2), width_)),
        batch_(setup, input,
               {product_cost(input, steps_of(input)),
                2 * sizeof(T) * (room_ + (width_ * input.size(-1)))}) {}

  void factor(const Team& team, const Matrix<T>& matrix, T* scales) const {
    const auto panel_at = [&](int64_t first) {
      return matrix.block(first, first, matrix.rows, std::min(width_, matrix.steps() - first));
    };
    // One panel is made while the one before is still in use.
    const auto memory_of = [&](int64_t first) {
      return team.scratch<T>() + (first / width_ % 2 * room_);
    };
    const auto factor_panel = [&](int64_t first) {
      const Matrix<T> panel = panel_at(first);
      qr_of_panel(panel, scales + first, memory_of(first));
      if (first + panel.columns < matrix.columns) {
        BlockReflector(panel, memory_of(first)).fill(panel, scales + first);
      }
    };
    team.sweep(matrix, width_, factor_panel, [&](int64_t first, int64_t column, int64_t count) {
      BlockReflector(panel_at(first), memory_of(first))
          .apply(matrix.block(first, column, matrix.rows, count), true,
                 team.scratch<T>() + (2 * (room_ + (width_ * column))));
    });
  }

  int64_t width_;
  int64_t room_;
  Batch batch_;
};

/// `panel` and `target` start at the reflector's own row.
template <class T>
void reflect_by_loops(const Matrix<T>& panel, T scale, const Matrix<T>& target, T* work) {
  std::copy_n(target[0], target.columns, work);
  for (int64_t row = 1; row < target.rows; ++row) {
    subtract_multiple(work, -conjugate(panel[row][0]), target[row], target.columns);
  }
  for (int64_t row = 0; row < target.rows; ++row) {
    subtract_multiple(target[row], row == 0 ? scale : scale * panel[row][0], work, target.columns);
  }
}

template <class T>
class ApplyReflectors {
 public:
  explicit ApplyReflectors(Setup& setup)
      : ApplyReflectors(setup, setup.output(0),
                        args::ApplyReflectors(setup.args()).scales().size(-1)) {}

  void run(Call& call) const {
    const args::ApplyReflectors arguments(call.args());
    batch_.for_each(call, [&](int64_t index, const Team& team) {
      const Matrix<T> target = batch_.matrix<T>(call.output(0), index);
      const Matrix<T> reflectors = batch_.matrix<T>(arguments.reflectors(), index);
      const std::span scales = batch_.vector<T>(arguments.scales(), index);
      team.copy(batch_.matrix<T>(arguments.other(), index), target);
      const int64_t blocks = (std::ssize(scales) + width_ - 1) / width_;
      for (int64_t step = 0; step < blocks; ++step) {
        const int64_t first = (arguments.adjoint() ? step : blocks - 1 - step) * width_;
        const int64_t count = std::min(width_, std::ssize(scales) - first);
        apply(team, reflectors.block(first, first, target.rows, count), &scales[first],
              target.block(first, 0), arguments.adjoint());
      }
    });
  }

 private:
  ApplyReflectors(Setup& setup, TensorView output, int64_t count)
      : uses_loops_(output.size(-2) <= kSmallSide),
        width_(uses_loops_ ? 1 : reflectors_per_block(count)),
        room_(BlockReflector<T>::room(output.size(-2), width_)),
        batch_(
            setup, output,
            {product_cost(output, count), sizeof(T) * (room_ + (2 * width_ * output.size(-1)))}) {}

  void apply(const Team& team, const Matrix<T>& panel, const T* scales, const Matrix<T>& target,
             bool adjoint) const {
    T* memory = team.scratch<T>();
    if (uses_loops_) {
      reflect_by_loops(panel, adjoint ? conjugate(*scales) : *scales, target, memory);
      return;
    }
    const BlockReflector block(panel, memory);
    block.fill(panel, scales);
    team.for_blocks(target.columns, 2 * width_, [&](int64_t first, int64_t count) {
      block.apply(target.some_columns(first, count), adjoint,
                  memory + room_ + (2 * width_ * first));
    });
  }

  bool uses_loops_;
  int64_t width_;
  int64_t room_;
  Batch batch_;
};

}  // namespace

void add_qr(Kernels& kernels) {
  kernels.add<Typed<QrFactor>>("qr_factor");
  kernels.add<Typed<ApplyReflectors>>("apply_reflectors");
}

}  // namespace opdock::lapack
