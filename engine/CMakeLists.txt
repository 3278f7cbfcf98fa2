drivetwin_library(engine)
target_link_libraries(drivetwin_engine PUBLIC drivetwin::core)
target_compile_definitions(drivetwin_engine PRIVATE DRIVETWIN_VERSION="${PROJECT_VERSION}")

# The tick loop must be inlined whole, even in a Debug build: code for different instruction sets
# returns lanes in different registers, so a call between them crashes.
set_source_files_properties(ticks.cpp PROPERTIES COMPILE_OPTIONS -O2)
