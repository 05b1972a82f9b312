#pragma once

#include <complex>
#include <variant>

#include "opdock/plugin.hpp"

namespace opdock::lapack {

void add_cholesky(Kernels& kernels);
void add_lu(Kernels& kernels);
void add_qr(Kernels& kernels);
void add_spectra(Kernels& kernels);
void add_triangular(Kernels& kernels);

/// `Kernel<T>`, for the dtype of the first operand.
template <template <class> class Kernel>
class Typed {
 public:
  explicit Typed(Setup& setup) : kernel_(prepare(setup)) {}

  void run(Call& call) const {
    std::visit([&](const auto& kernel) { kernel.run(call); }, kernel_);
  }

 private:
  using Any = std::variant<Kernel<float>, Kernel<double>, Kernel<std::complex<float>>,
                           Kernel<std::complex<double>>>;

  static Any prepare(Setup& setup) {
    switch (setup.input(0).dtype()) {
      case float32:
        return Kernel<float>(setup);
      case float64:
        return Kernel<double>(setup);
      case complex64:
        return Kernel<std::complex<float>>(setup);
      default:
        return Kernel<std::complex<double>>(setup);
    }
  }

  Any kernel_;
};

}  // namespace opdock::lapack
