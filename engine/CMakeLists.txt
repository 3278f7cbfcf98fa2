drivetwin_library(engine)
target_link_libraries(drivetwin_engine PUBLIC drivetwin::core)
target_compile_definitions(drivetwin_engine PRIVATE DRIVETWIN_VERSION="${PROJECT_VERSION}")

# Unoptimised, lanes are so slow that a Debug build would be of no use.
set_source_files_properties(ticks.cpp PROPERTIES COMPILE_OPTIONS -O2)
