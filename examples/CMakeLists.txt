# Copy this folder to start a project of your own on an installed drivetwin.
cmake_minimum_required(VERSION 3.25)
project(drivetwin_example LANGUAGES CXX)

if(NOT TARGET drivetwin::experiments)
  find_package(drivetwin REQUIRED)
endif()

add_executable(own_controller own_controller.cpp)
target_link_libraries(own_controller PRIVATE drivetwin::experiments)
