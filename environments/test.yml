# What tests and benchmarks need beyond environment.yml. ./dev adds it on first use.
channels: [conda-forge, nodefaults]
dependencies:
  - gtest
  - benchmark
  - pip
  - pytest
  - hypothesis
  - ruff
  - distributed
  - nbclient
  - ipykernel
