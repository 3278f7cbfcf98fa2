# A wheel must use the very library that `import mujoco` loads. That package has no CMake files.
execute_process(
  COMMAND "${Python_EXECUTABLE}" -c
    "import importlib.util as u; print(u.find_spec('mujoco').submodule_search_locations[0])"
  OUTPUT_VARIABLE mujoco_package OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
file(GLOB mujoco_library "${mujoco_package}/libmujoco.so.*")

if(mujoco_library)
  add_library(mujoco::mujoco SHARED IMPORTED)
  set_target_properties(mujoco::mujoco PROPERTIES
    IMPORTED_LOCATION "${mujoco_library}"
    INTERFACE_INCLUDE_DIRECTORIES "${mujoco_package}/include")
else()
  find_package(mujoco REQUIRED)  # conda keeps the library in its prefix
endif()
