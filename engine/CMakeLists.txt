drivetwin_library(engine)
target_link_libraries(drivetwin_engine PUBLIC drivetwin::core)
target_compile_definitions(drivetwin_engine PRIVATE DRIVETWIN_VERSION="${PROJECT_VERSION}")
