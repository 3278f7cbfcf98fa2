#include "drivetwin/viewer/first_camera.hpp"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

namespace drivetwin::viewer {
namespace {

constexpr double kDegree = std::numbers::pi / 180;

/// The azimuth that looks along the first level joint, with the tip to the right of the base.
/// An arm mostly gives way across that axis, and a drag can only be across the line of sight.
std::optional<double> side_azimuth(const Figure& figure) {
  const std::vector<Vector3> axes = figure.joint_axes();
  const auto level =
      std::ranges::find_if(axes, [](const Vector3& axis) { return std::abs(axis.z()) < 0.5; });
  if (level == axes.end()) return std::nullopt;
  const Vector3 outwards = figure.position(figure.tip()) - figure.base();
  const Vector3 forward = level->cross(Vector3::UnitZ()).dot(outwards) < 0 ? -*level : *level;
  return std::atan2(forward.y(), forward.x()) / kDegree;
}

void turn_to_the_side(mjvCamera& camera, const Figure& figure) {
  const bool authored = camera.azimuth != 90 || camera.elevation != -45;  // MuJoCo's default
  const std::optional<double> side = side_azimuth(figure);
  if (!side) return;
  if (authored && std::abs(std::cos((camera.azimuth - *side) * kDegree)) > 0.8) return;
  camera.azimuth = *side + 20;  // a little from the front, which shows depth
  camera.elevation = -18;
}

/// How much the points take of the part of the view that is clear of its edges and buttons.
double filled(const std::vector<Vector3>& points, const mjModel& model, const mjvCamera& camera) {
  const Pixel clear(0.5, 0.35);  // from the middle, in heights of the view
  const Lens lens(model, camera, {{-0.55, -0.5}, {1.1, 1}});
  double most = 0;
  for (const Vector3& point : points) {
    most = std::max(most, lens.pixel(point).cwiseAbs().cwiseQuotient(clear).maxCoeff());
  }
  return most;
}

}  // namespace

mjvCamera first_camera(const Figure& figure) {
  constexpr double kLeastFill = 0.7;
  constexpr double kBestFill = 0.85;
  const mjModel& model = figure.model();
  mjvCamera camera;
  mjv_defaultFreeCamera(&model, &camera);
  const double azimuth = camera.azimuth;
  turn_to_the_side(camera, figure);

  const std::vector<Vector3> outline = figure.outline();
  const double fill = filled(outline, model, camera);
  if (camera.azimuth == azimuth && kLeastFill < fill && fill < 1) return camera;

  Eigen::AlignedBox3d box;
  for (const Vector3& corner : outline) box.extend(corner);
  Eigen::Map<Vector3>(std::data(camera.lookat)) = box.center();
  camera.distance = std::max(box.diagonal().norm(), figure.reach());
  for (int step = 0; step < 200 && filled(outline, model, camera) > kBestFill; ++step) {
    camera.distance *= 1.02;
  }
  return camera;
}

}  // namespace drivetwin::viewer
