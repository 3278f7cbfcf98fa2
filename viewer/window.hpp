#pragma once

#include <memory>
#include <optional>
#include <string>

namespace drivetwin::viewer {

class Gui;

/// A window with an OpenGL context and Dear ImGui. The process may have other users of GLFW, so
/// it leaves GLFW running, and their context current.
class Window {
 public:
  /// Throws InputError if there is no display.
  Window(int width, int height);
  ~Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  /// Takes in the events that have come, and begins the layout.
  void begin_frame();
  void end_frame();
  void make_current();
  void set_title(const std::string& title);
  void close();
  [[nodiscard]] bool is_open() const;

  std::optional<std::string> dropped_file;

 private:
  struct Native;
  std::unique_ptr<Native> native_;
  std::unique_ptr<Gui> gui_;
};

}  // namespace drivetwin::viewer
