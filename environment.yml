# Everything that builds, tests and lints opdock. `tools/dev` creates it in .deps/build.
name: opdock
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Toolchain
  - python=3.12
  - gxx_linux-64=14
  - cmake
  - ninja
  - ccache
  - mold
  # Libraries
  - onednn=3.13.4=threadpool*
  - libhwy
  - sleef
  - openblas=*=pthreads*  # Linked statically, so it must not need OpenMP.
  - dlpack
  - libboost-headers
  - yaml-cpp
  - libprotobuf
  - cli11
  - fmt
  - nlohmann_json
  - nanobind
  - opencl-headers
  - ocl-icd
  - mpich
  # ONNX's schema, and the oracles of the tests
  - onnx
  - numpy
  - scipy
  - ml_dtypes
  # Tests and linters
  - gtest
  - pytest
  - pocl-cpu  # An OpenCL device that needs no GPU.
  - clang-tools=22
  - clang-22  # The compiler headers that clang-tidy needs.
  - ruff
  - mypy
