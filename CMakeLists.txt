cmake_minimum_required(VERSION 3.25)
project(drivetwin VERSION 0.1.0 LANGUAGES CXX)

option(DRIVETWIN_TESTS "Build the C++ tests and benchmarks" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
include(cmake/library.cmake)

find_package(mujoco REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(tomlplusplus REQUIRED)

add_subdirectory(core)
add_subdirectory(engine)
add_subdirectory(controllers)
add_subdirectory(experiments)
