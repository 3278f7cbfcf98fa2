# What ./dev lint needs beyond test.yml.
channels: [conda-forge, nodefaults]
dependencies:
  - clang-format 22.*
  - clang-tools 22.*
  - clang-22  # for the built-in headers, which clang-tidy needs
  - mypy
  - pandas-stubs
