#pragma once

#include <functional>
#include <memory>
#include <string>

#include "drivetwin/viewer/scene_view.hpp"
#include "drivetwin/viewer/scope_panel.hpp"
#include "drivetwin/viewer/viewer.hpp"
#include "drivetwin/viewer/window.hpp"

namespace drivetwin::viewer {

/// A bundled scenario's name, or a scenario, model or log file.
std::unique_ptr<Show> open_file(const std::string& name);

/// The window, with one show in it at a time.
class App {
 public:
  App(std::unique_ptr<Show> show, ViewOptions options);
  ~App();
  App(const App&) = delete;
  App& operator=(const App&) = delete;

  /// Frames by the wall clock, until the window is closed.
  void run();
  /// Lets `seconds` pass, then takes input and draws. False once the window has been closed.
  bool frame(double seconds);
  /// As if the file had been dropped on the window.
  void drop(const std::string& file) { window_.dropped_file = file; }

  [[nodiscard]] const Desk& desk() const { return content_->desk; }
  [[nodiscard]] const SceneView& scene() const { return content_->scene; }

 private:
  struct Content {
    Content(std::unique_ptr<Show> show, const ViewOptions& options);

    Desk desk;
    SceneView scene;
    ScopePanel scopes;
  };

  void open(std::unique_ptr<Show> show);
  void let_go();
  void advance(double seconds);
  void keep_frame_rate(double seconds);
  void lay_out();
  void attempt(const std::function<void()>& action);

  ViewOptions options_;
  Window window_;
  std::unique_ptr<Content> content_;
  int slow_frames_ = 0;  // less the fast ones
};

}  // namespace drivetwin::viewer
