include(CMakePackageConfigHelpers)

install(DIRECTORY models/ DESTINATION share/drivetwin/models COMPONENT runtime)

write_basic_package_version_file(drivetwin-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT drivetwin-targets NAMESPACE drivetwin:: DESTINATION lib/cmake/drivetwin
  COMPONENT development)
install(FILES cmake/drivetwin-config.cmake "${PROJECT_BINARY_DIR}/drivetwin-config-version.cmake"
  DESTINATION lib/cmake/drivetwin COMPONENT development)
