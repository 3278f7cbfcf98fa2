# The build tree's package is the extension modules beside links to the Python source.
set(package "${PROJECT_BINARY_DIR}/python/drivetwin")
file(MAKE_DIRECTORY "${package}")
file(GLOB links "${package}/*")
foreach(link IN LISTS links)
  if(NOT EXISTS "${link}")
    file(REMOVE "${link}")
  endif()
endforeach()
file(GLOB entries CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/drivetwin" drivetwin/*)
list(REMOVE_ITEM entries __pycache__)
foreach(entry IN LISTS entries)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/drivetwin/${entry}" "${package}/${entry}" SYMBOLIC)
endforeach()
file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/bin/drivetwin"
  CONTENT "#!/bin/sh\nexec python -P -m drivetwin \"$@\"\n"
  FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE)

# Makes the extension module drivetwin.NAME from the sources in FOLDER.
function(drivetwin_extension name folder library)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    return()
  endif()
  pybind11_add_module(${name} NO_EXTRAS ${sources})
  target_link_libraries(${name} PRIVATE ${library})
  target_include_directories(${name} PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
  set_target_properties(${name} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${package}" INSTALL_RPATH "$ORIGIN/lib;$ORIGIN/../mujoco")
  if(SKBUILD)
    install(TARGETS ${name} DESTINATION . COMPONENT python)
  endif()
endfunction()

drivetwin_extension(_core "${CMAKE_CURRENT_SOURCE_DIR}" drivetwin::experiments)
set_source_files_properties(module.cpp PROPERTIES
  COMPILE_DEFINITIONS DRIVETWIN_VERSION="${PROJECT_VERSION}")
if(TARGET drivetwin::viewer)
  drivetwin_extension(_viewer "${CMAKE_CURRENT_SOURCE_DIR}/viewer" drivetwin::viewer)
endif()
