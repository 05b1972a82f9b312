// What makes the plugin's copy of OpenBLAS a quiet guest. None of these symbols is exported.
#include "plugins/lapack/openblas.hpp"

#include <semaphore.h>

#include <algorithm>
#include <string_view>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names
extern "C" {

/// The whole environment, as this copy reads it while it loads. With one thread it starts none.
///
/// Its callback for threads is no use: those jobs spin on each other, so they must all run at once,
/// which the host's pool does not promise.
const char* __wrap_getenv(const char* name) {
  return std::string_view(name) == "OPENBLAS_NUM_THREADS" ? "1" : nullptr;
}

/// OpenBLAS's own prints. The routine that calls this also reports the fault in `info`.
void xerbla_(const char* /*routine*/, const lapack_int* /*argument*/, size_t /*length*/) {}

/// All that these routines need of Fortran's run-time library, which is larger than the plugin.
void _gfortran_concat_string(size_t size, char* result, size_t first_size, const char* first,
                             size_t second_size, const char* second) {
  const size_t head = std::min(size, first_size);
  char* end = std::copy_n(first, head, result);
  end = std::copy_n(second, std::min(size - head, second_size), end);
  std::fill(end, result + size, ' ');
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace opdock::lapack {
namespace {

sem_t* free_buffers() {
  // Every build has at least this many.
  constexpr unsigned kBuffers = 48;
  static sem_t semaphore;
  [[maybe_unused]] static const int kStatus = sem_init(&semaphore, 0, kBuffers);
  return &semaphore;
}

}  // namespace

Turn::Turn() {
  // It fails only when a signal interrupts it.
  while (sem_wait(free_buffers()) != 0) {
  }
}

Turn::~Turn() { sem_post(free_buffers()); }

}  // namespace opdock::lapack
