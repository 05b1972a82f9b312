// The kernels of `svd_factor` and `eigenvalues`.
#include <optional>

#include "opdock/args/primitives/factorizations.hpp"
#include "plugins/lapack/batch.hpp"
#include "plugins/lapack/kernels.hpp"
#include "plugins/lapack/openblas.hpp"

namespace opdock::lapack {
namespace {

constexpr const char* kDiverged = "did not converge";

/// LAPACK's iterations may never end on anything else.
template <class T>
bool is_finite(const Matrix<T>& matrix) {
  return std::all_of(matrix.data, matrix.data + matrix.count(), [](T value) {
    return std::isfinite(std::real(value)) && std::isfinite(std::imag(value));
  });
}

template <class T>
void fill_with_nan(T* values, int64_t count) {
  std::fill_n(values, count, T(1) * std::numeric_limits<Real<T>>::quiet_NaN());
}

/// Where an array lies in a team's scratch memory.
template <class T>
struct Array {
  /// Adds it to the `bytes` that are taken so far.
  void place(int64_t elements, size_t& bytes) {
    constexpr size_t kAlignment = 64;
    count = elements;
    offset = bytes / sizeof(T);
    bytes += ((elements * sizeof(T)) + kAlignment - 1) / kAlignment * kAlignment;
  }

  T* in(const Team& team) const { return team.scratch<T>() + offset; }

  int64_t count = -1;  // As the size of a work array, this asks LAPACK for the best one.
  size_t offset = 0;
};

/// Runs a routine as a query, which reads no array and writes its answer to the first element.
template <class T, class Routine>
int64_t best_work_size(TensorView input, const Routine& call_routine) {
  std::array<T, 2> answer{};
  call_routine(Team(nullptr, std::as_writable_bytes(std::span(answer)).data()));
  const double size = std::real(answer[0]);
  require_indexable(size, input);
  return std::max<int64_t>(1, static_cast<int64_t>(size));
}

template <class T>
class SvdFactor {
 public:
  explicit SvdFactor(Setup& setup) {
    const args::SvdFactor arguments(setup.args());
    const TensorView input = arguments.input();
    job_ = std::array{"N", "S", "A"}[static_cast<size_t>(arguments.vectors())];
    short_ = steps_of(input);
    long_ = std::max(input.size(-2), input.size(-1));
    const bool has_vectors = arguments.vectors() != SingularVectors::omitted;
    const int64_t long_count = arguments.vectors() == SingularVectors::full ? long_ : short_;
    // The largest of the arrays that LAPACK indexes.
    const auto wide = [](int64_t size) { return static_cast<double>(size); };
    require_indexable(
        has_vectors ? (2 * wide(long_) * wide(long_count)) + (5 * wide(short_) * wide(short_ + 2))
                    : wide(long_) * wide(short_),
        input);

    size_t bytes = 0;
    work_.place(best_work_size<T>(input, [&](const Team& team) { gesdd(team, nullptr); }), bytes);
    matrix_.place(long_ * short_, bytes);
    long_vectors_.place(has_vectors ? long_ * long_count : 0, bytes);
    short_vectors_.place(has_vectors ? short_ * short_ : 0, bytes);
    integers_.place(8 * short_, bytes);
    const int64_t reals = has_vectors ? std::max(5 * short_, 2 * (long_ + short_)) + 7 : 7;
    reals_.place(kIsComplex<T> ? reals * short_ : 0, bytes);
    batch_.emplace(setup, input, Batch::Cost{100 * product_cost(input, short_), bytes, false});
  }

  void run(Call& call) const {
    batch_->for_each(call, call.input(0), kDiverged, [&](int64_t index, const Team& team) {
      const auto vectors = [&](size_t result) {
        return call.output(result) ? batch_->template matrix<T>(call.output(result), index)
                                   : Matrix<T>(nullptr, 0, 0);
      };
      return factor(team, batch_->template matrix<T>(call.input(0), index),
                    batch_->template vector<Real<T>>(call.output(0), index).data(), vectors(1),
                    vectors(2));
    });
  }

 private:
  bool factor(const Team& team, const Matrix<T>& input, Real<T>* values, const Matrix<T>& left,
              const Matrix<T>& right) const {
    if (short_ == 0) {
      const Matrix<T>& square = input.rows > 0 ? left : right;
      std::fill_n(square.data, square.count(), T());
      for (int64_t row = 0; row < square.steps(); ++row) {
        square[row][row] = 1;
      }
      return true;
    }
    if (!is_finite(input)) {
      fill_with_nan(values, short_);
      fill_with_nan(left.data, left.count());
      fill_with_nan(right.data, right.count());
      return true;
    }
    // LAPACK is faster on a tall matrix, which is how it sees a wide one as that lies.
    const bool is_wide = input.rows < input.columns;
    const Matrix<T> matrix(matrix_.in(team), short_, long_);
    is_wide ? copy(input, matrix) : transpose(input, matrix);
    const bool has_converged = gesdd(team, values);
    if (is_wide) {
      copy({short_vectors_.in(team), left.rows, left.columns}, left);
      copy({long_vectors_.in(team), right.rows, right.columns}, right);
    } else {
      transpose({long_vectors_.in(team), left.columns, left.rows}, left);
      transpose({short_vectors_.in(team), right.columns, right.rows}, right);
    }
    return has_converged;
  }

  bool gesdd(const Team& team, Real<T>* values) const {
    lapack_int info = 0;
    const Integer long_stride = std::max<int64_t>(long_, 1);
    const auto call = [&](auto... more_work) {
      const Turn turn;
      routine<T>(LAPACK_sgesdd_base, LAPACK_dgesdd_base, LAPACK_cgesdd_base, LAPACK_zgesdd_base)(
          job_, Integer(long_), Integer(short_), matrix_.in(team), long_stride, values,
          long_vectors_.in(team), long_stride, short_vectors_.in(team),
          Integer(std::max<int64_t>(short_, 1)), work_.in(team), Integer(work_.count), more_work...,
          &info, 1);
    };
    if constexpr (kIsComplex<T>) {
      call(reals_.in(team), integers_.in(team));
    } else {
      call(integers_.in(team));
    }
    return succeeded(info);
  }

  const char* job_ = nullptr;
  int64_t short_ = 0;
  int64_t long_ = 0;
  Array<T> work_, matrix_, long_vectors_, short_vectors_;
  Array<Real<T>> reals_;
  Array<lapack_int> integers_;
  std::optional<Batch> batch_;
};

template <class T>
class Eigenvalues {
 public:
  explicit Eigenvalues(Setup& setup) : side_(setup.input(0).size(-1)) {
    const TensorView input = setup.input(0);
    require_indexable(product_cost(input, 1), input);
    size_t bytes = 0;
    work_.place(best_work_size<T>(input, [&](const Team& team) { geev(team, nullptr); }), bytes);
    matrix_.place(side_ * side_, bytes);
    reals_.place(2 * side_, bytes);
    batch_.emplace(setup, input, Batch::Cost{100 * product_cost(input, side_), bytes, false});
  }

  void run(Call& call) const {
    batch_->for_each(call, call.input(0), kDiverged, [&](int64_t index, const Team& team) {
      const Matrix<T> input = batch_->template matrix<T>(call.input(0), index);
      Value* values = batch_->template vector<Value>(call.output(0), index).data();
      if (!is_finite(input)) {
        fill_with_nan(values, side_);
        return true;
      }
      // The transpose has the same eigenvalues, but would give them in an order unlike NumPy's.
      transpose(input, {matrix_.in(team), side_, side_});
      const bool has_converged = geev(team, values);
      if constexpr (!kIsComplex<T>) {
        const T* parts = reals_.in(team);
        std::transform(parts, parts + side_, parts + side_, values,
                       [](T real, T imaginary) { return Value(real, imaginary); });
      }
      return has_converged;
    });
  }

 private:
  using Value = std::complex<Real<T>>;

  /// For a real matrix it leaves the real parts, and then the imaginary ones, in `reals_`.
  bool geev(const Team& team, Value* values) const {
    lapack_int info = 0;
    const Integer side = side_;
    const Integer one = 1;
    Real<T>* reals = reals_.in(team);
    const auto function =
        routine<T>(LAPACK_sgeev_base, LAPACK_dgeev_base, LAPACK_cgeev_base, LAPACK_zgeev_base);
    const Turn turn;
    if constexpr (kIsComplex<T>) {
      function("N", "N", side, matrix_.in(team), side, values, nullptr, one, nullptr, one,
               work_.in(team), Integer(work_.count), reals, &info, 1, 1);
    } else {
      function("N", "N", side, matrix_.in(team), side, reals,
               work_.count < 0 ? reals : reals + side_, nullptr, one, nullptr, one, work_.in(team),
               Integer(work_.count), &info, 1, 1);
    }
    return succeeded(info);
  }

  int64_t side_;
  Array<T> work_, matrix_;
  Array<Real<T>> reals_;
  std::optional<Batch> batch_;
};

}  // namespace

void add_spectra(Kernels& kernels) {
  kernels.add<Typed<SvdFactor>>("svd_factor");
  kernels.add<Typed<Eigenvalues>>("eigenvalues");
}

}  // namespace opdock::lapack
