drivetwin_library(viewer)
target_link_libraries(drivetwin_viewer
  PUBLIC drivetwin::experiments
  PRIVATE glfw imgui::imgui implot::implot Fontconfig::Fontconfig OpenGL::GL)

add_executable(drivetwin-view main.cpp)
target_link_libraries(drivetwin-view PRIVATE drivetwin::viewer)
