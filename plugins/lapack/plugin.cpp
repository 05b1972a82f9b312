#include "plugins/lapack/kernels.hpp"

OPDOCK_PLUGIN(kernels) {
  opdock::lapack::add_cholesky(kernels);
  opdock::lapack::add_lu(kernels);
  opdock::lapack::add_qr(kernels);
  opdock::lapack::add_spectra(kernels);
  opdock::lapack::add_triangular(kernels);
}
