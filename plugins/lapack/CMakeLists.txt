find_library(OPDOCK_OPENBLAS libopenblas.a)
find_path(OPDOCK_LAPACK_HEADERS lapack.h PATH_SUFFIXES openblas)
if(NOT OPDOCK_OPENBLAS OR NOT OPDOCK_LAPACK_HEADERS)
  message(STATUS "The lapack plugin is left out: it needs OpenBLAS as a static library")
  return()
endif()

opdock_add_plugin(lapack
  MANIFEST lapack.yaml
  SOURCES cholesky.cpp lu.cpp openblas.cpp plugin.cpp qr.cpp spectra.cpp triangular.cpp
  FOLDER ${OPDOCK_PLUGIN_FOLDER})
target_include_directories(lapack_plugin PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(lapack_plugin SYSTEM PRIVATE ${OPDOCK_LAPACK_HEADERS})
opdock_compile_by_folder(lapack_plugin)
add_dependencies(opdock_product lapack_plugin)

# The plugin has a copy of its own, whose settings no other library shares. See openblas.cpp.
target_link_libraries(lapack_plugin PRIVATE ${OPDOCK_OPENBLAS})
target_link_options(lapack_plugin PRIVATE LINKER:--wrap=getenv)
if(NOT OPDOCK_SANITIZE)
  target_link_options(lapack_plugin PRIVATE LINKER:--no-undefined)
endif()

# Kernels for 14 x86 processors are most of OpenBLAS. As in the cpu plugin, three sets serve: SSE,
# AVX2 and AVX-512. A build that lacks one of these is linked whole.
set(stand_ins
  CORE2=PRESCOTT NEHALEM=PRESCOTT BARCELONA=PRESCOTT SANDYBRIDGE=PRESCOTT BULLDOZER=PRESCOTT
  PILEDRIVER=PRESCOTT STEAMROLLER=PRESCOTT EXCAVATOR=HASWELL ZEN=HASWELL COOPERLAKE=SKYLAKEX
  SAPPHIRERAPIDS=SKYLAKEX)
list(TRANSFORM stand_ins REPLACE "(.+)=(.+)" "LINKER:--defsym=gotoblas_\\1=gotoblas_\\2")
include(CheckCSourceCompiles)
set(CMAKE_REQUIRED_LIBRARIES ${OPDOCK_OPENBLAS} m)
check_c_source_compiles([[
  extern char gotoblas_PRESCOTT, gotoblas_HASWELL, gotoblas_SKYLAKEX;
  int main(void) { return gotoblas_PRESCOTT + gotoblas_HASWELL + gotoblas_SKYLAKEX; }
  ]] OPDOCK_OPENBLAS_HAS_X86_LEVELS)
if(OPDOCK_OPENBLAS_HAS_X86_LEVELS)
  target_link_options(lapack_plugin PRIVATE ${stand_ins})
endif()
