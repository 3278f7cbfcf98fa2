drivetwin_library(core)
target_link_libraries(drivetwin_core PUBLIC mujoco::mujoco Eigen3::Eigen fmt::fmt)
