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

# Makes TARGET from a header and a library. Builds of ImGui and ImPlot seldom have a CMake package,
# and conda's asks for SDL and Vulkan.
function(find_plain_library target name header)
  find_library(${name}_LIBRARY ${name})
  find_path(${name}_INCLUDE_DIR ${header})
  if(${name}_LIBRARY AND ${name}_INCLUDE_DIR)
    add_library(${target} UNKNOWN IMPORTED)
    set_target_properties(${target} PROPERTIES
      IMPORTED_LOCATION "${${name}_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${${name}_INCLUDE_DIR}")
  endif()
endfunction()

if(DRIVETWIN_VIEWER)
  find_plain_library(glfw glfw GLFW/glfw3.h)
  find_plain_library(imgui::imgui imgui imgui_impl_glfw.h)
  find_plain_library(implot::implot implot implot.h)
  find_package(OpenGL QUIET)
  find_package(Fontconfig QUIET)
  if(TARGET glfw AND TARGET imgui::imgui AND TARGET implot::implot AND TARGET OpenGL::GL
      AND Fontconfig_FOUND)
    set(viewer_dependencies_found TRUE)
    # These come from pkg-config, cut in two at any space in the environment's path.
    set_property(TARGET Fontconfig::Fontconfig PROPERTY INTERFACE_COMPILE_OPTIONS)
  else()
    message(STATUS "Building without the viewer, which needs GLFW, Dear ImGui, ImPlot and Fontconfig")
  endif()
endif()
