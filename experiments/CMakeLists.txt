find_package(Threads REQUIRED)
drivetwin_library(experiments)
target_link_libraries(drivetwin_experiments
  PUBLIC drivetwin::engine drivetwin::controllers
  PRIVATE tomlplusplus::tomlplusplus Threads::Threads ${CMAKE_DL_LIBS})
