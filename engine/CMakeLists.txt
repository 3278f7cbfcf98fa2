drivetwin_library(engine)
target_link_libraries(drivetwin_engine PUBLIC drivetwin::core)
