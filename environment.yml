# What building, running and viewing need. ./dev creates it in .env/ on first use.
name: drivetwin
channels: [conda-forge, nodefaults]
dependencies:
  - cxx-compiler
  - cmake >=3.25
  - ninja
  - libmujoco >=3.12
  - eigen
  - fmt
  - tomlplusplus
  - glfw
  - imgui
  - implot
  - libgl-devel
  - fontconfig
  - font-ttf-ubuntu
  - pybind11 >=3
  - python 3.12.*
  - mujoco-python
  - numpy
  - matplotlib-base
  - pandas
  - pillow
  - scipy >=1.15
  - cloudpickle
  - jinja2
  - tqdm
