if(DRIVETWIN_PYTHON)
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
  find_package(pybind11 3 CONFIG REQUIRED)
endif()

if(SKBUILD)
  include("${CMAKE_CURRENT_LIST_DIR}/mujoco_wheel.cmake")
else()
  find_package(mujoco REQUIRED)
endif()
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(tomlplusplus REQUIRED)

# Not every build of ImPlot comes with a CMake package.
if(DRIVETWIN_VIEWER)
  find_package(glfw3 CONFIG QUIET)
  find_package(imgui CONFIG QUIET)
  find_package(OpenGL QUIET)
  find_package(Fontconfig QUIET)
  find_library(IMPLOT_LIBRARY implot)
  find_path(IMPLOT_INCLUDE_DIR implot.h)
  if(glfw3_FOUND AND imgui_FOUND AND TARGET OpenGL::GL AND Fontconfig_FOUND
      AND IMPLOT_LIBRARY AND IMPLOT_INCLUDE_DIR)
    add_library(implot::implot UNKNOWN IMPORTED)
    set_target_properties(implot::implot PROPERTIES
      IMPORTED_LOCATION "${IMPLOT_LIBRARY}"
      INTERFACE_INCLUDE_DIRECTORIES "${IMPLOT_INCLUDE_DIR}"
      INTERFACE_LINK_LIBRARIES imgui::imgui)
    set(viewer_dependencies_found TRUE)
  else()
    message(STATUS "Building without the viewer, which needs GLFW, Dear ImGui, ImPlot and Fontconfig")
  endif()
endif()
