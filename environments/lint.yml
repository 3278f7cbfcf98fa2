# What ./dev lint needs beyond test.yml.
channels: [conda-forge, nodefaults]
dependencies:
  - clang-format 22.*
  - clang-tools 22.*
  - mypy
  - pandas-stubs
