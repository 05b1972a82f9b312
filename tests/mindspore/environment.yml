# For MindSpore, which `tools/dev compare` then installs from PyPI into .deps/mindspore.
name: opdock-mindspore
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
