#pragma once

#include <optional>

#include "drivetwin/core/linear_algebra.hpp"
#include "drivetwin/core/mujoco.hpp"

namespace drivetwin::viewer {

/// A place in the window, from its top left corner.
using Pixel = Eigen::Vector2d;

struct Viewport {
  Pixel corner = Pixel::Zero();
  Pixel size = Pixel::Ones();
};

struct Ray {
  Vector3 origin;
  Vector3 direction;  // of unit length

  [[nodiscard]] Vector3 at(double distance) const { return origin + distance * direction; }
  /// Where it crosses a plane, if that is ahead.
  [[nodiscard]] std::optional<Vector3> cross(const Vector3& point, const Vector3& normal) const;
};

/// MuJoCo's free camera as seen through one viewport: from pixels to the world and back.
class Lens {
 public:
  Lens(const mjModel& model, const mjvCamera& camera, const Viewport& viewport);

  /// Further back than the one given if the viewport is narrow, so that the scene still fits.
  [[nodiscard]] const mjvCamera& camera() const { return camera_; }
  [[nodiscard]] const Viewport& viewport() const { return viewport_; }
  [[nodiscard]] Pixel pixel(const Vector3& point) const;
  [[nodiscard]] Ray ray(const Pixel& pixel) const;

 private:
  mjvCamera camera_;
  Viewport viewport_;
  Vector3 eye_;
  Matrix3 axes_;         // columns: right, down, forward
  double focal_length_;  // in pixels
};

}  // namespace drivetwin::viewer
