# The build tree has the layout of an installation, so the libraries find the models in both.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/drivetwin")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/models" "${PROJECT_BINARY_DIR}/share/drivetwin/models" SYMBOLIC)

# In a wheel, MuJoCo's library is in the package next door. Otherwise dependencies stay where they are.
if(SKBUILD)
  set(CMAKE_INSTALL_RPATH "$ORIGIN" "$ORIGIN/../../mujoco")
else()
  set(CMAKE_INSTALL_RPATH "$ORIGIN")
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
endif()

add_compile_options(-Wall -Wextra -Wshadow -Wno-psabi -fno-math-errno -fno-semantic-interposition)

# Makes the current folder the library drivetwin::NAME. Its headers are <drivetwin/NAME/...>, and
# only targets that link it can see them: that is what keeps dependencies pointing one way.
function(drivetwin_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(drivetwin_${name} SHARED ${sources})
  add_library(drivetwin::${name} ALIAS drivetwin_${name})
  set(headers "${PROJECT_BINARY_DIR}/include/${name}")
  file(MAKE_DIRECTORY "${headers}/drivetwin")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${headers}/drivetwin/${name}" SYMBOLIC)
  target_include_directories(drivetwin_${name} PUBLIC
    "$<BUILD_INTERFACE:${headers}>" "$<INSTALL_INTERFACE:include>")
  target_compile_features(drivetwin_${name} PUBLIC cxx_std_20)

  set_target_properties(drivetwin_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS drivetwin_${name} EXPORT drivetwin-targets DESTINATION lib COMPONENT runtime)
  install(DIRECTORY ./ DESTINATION include/drivetwin/${name} COMPONENT development
    FILES_MATCHING PATTERN "*.hpp")
endfunction()
