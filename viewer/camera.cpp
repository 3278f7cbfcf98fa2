#include "drivetwin/viewer/camera.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace drivetwin::viewer {

std::optional<Vector3> Ray::cross(const Vector3& point, const Vector3& normal) const {
  const double distance = (point - origin).dot(normal) / direction.dot(normal);
  if (!std::isfinite(distance) || distance <= 0) return std::nullopt;
  return at(distance);
}

Lens::Lens(const mjModel& model, const mjvCamera& camera, const Viewport& viewport)
    : camera_(camera),
      viewport_(viewport),
      focal_length_(viewport.size.y() / 2 /
                    std::tan(model.vis.global.fovy * std::numbers::pi / 360)) {
  constexpr double kNarrowestAspect = 1.1;
  camera_.distance *= std::max(1.0, kNarrowestAspect * viewport.size.y() / viewport.size.x());
  Vector3 forward;
  Vector3 up;
  Vector3 right;
  mjv_cameraFrame(eye_.data(), forward.data(), up.data(), right.data(), nullptr, &camera_);
  axes_ << right, -up, forward;
}

Pixel Lens::pixel(const Vector3& point) const {
  const Vector3 seen = axes_.transpose() * (point - eye_);
  const double depth = std::max(seen.z(), 0.01 * camera_.distance);
  return viewport_.corner + viewport_.size / 2 + focal_length_ * seen.head<2>() / depth;
}

Ray Lens::ray(const Pixel& pixel) const {
  const Pixel offset = pixel - viewport_.corner - viewport_.size / 2;
  return {eye_, (axes_ * Vector3(offset.x(), offset.y(), focal_length_)).normalized()};
}

}  // namespace drivetwin::viewer
