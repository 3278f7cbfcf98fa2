#pragma once

#include <optional>
#include <vector>

#include "drivetwin/viewer/desk.hpp"
#include "drivetwin/viewer/stage.hpp"

namespace drivetwin::viewer {

/// The scene, once for each arm, and what the mouse does in it.
class SceneView {
 public:
  explicit SceneView(const Simulation& simulation) : stage_(simulation) {}

  void draw(Desk& desk, const Viewport& place);
  [[nodiscard]] Quality quality() const { return stage_.quality; }
  /// As of the last frame.
  [[nodiscard]] Pixel pixel(const Vector3& point, int arm) const {
    return stage_.lens(views_.at(arm)).pixel(point);
  }

 private:
  struct TargetHandle {
    Vector3 point;
    Pixel knob;
  };

  void draw_arm(Desk& desk, int arm);
  TargetHandle target_handle(const Frame& frame, const Lens& lens);
  std::optional<Pick> under_cursor(const Desk& desk, const Frame& frame, const Lens& lens);
  void follow_mouse(Desk& desk);
  void move_camera(const Viewport& place);

  Stage stage_;
  std::vector<Viewport> views_;
  std::optional<int> dragged_view_;
  Pixel grab_offset_ = Pixel::Zero();  // from the cursor to the point that it holds
  bool moving_camera_ = false;
  bool touched_ = false;
};

}  // namespace drivetwin::viewer
