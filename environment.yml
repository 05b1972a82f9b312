# Everything that builds, tests and lints opdock. `tools/dev` creates it in .deps/build.
name: opdock
channels:
  - conda-forge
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
  - dlpack
  - libboost-headers
  - yaml-cpp
  - libprotobuf
  - cli11
  - fmt
  - nlohmann_json
  - nanobind
  # ONNX's schema, and the oracles of the tests
  - onnx
  - numpy
  - scipy
  # Tests and linters
  - gtest
  - rapidcheck
  - pytest
  - clang-tools
  - ruff
  - mypy
