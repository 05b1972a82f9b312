# The oracles of the catalog's tests. `tools/dev` creates it in .deps/oracles, apart from the build's
# environment, where PyTorch would replace OpenBLAS with a build that uses OpenMP.
name: opdock-oracles
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pytorch=*=cpu_generic*
  - numpy
  - scipy
  - mpmath
  - ml_dtypes
  - pyyaml
  - pytest
