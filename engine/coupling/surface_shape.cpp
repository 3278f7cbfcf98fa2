#include "drivetwin/engine/coupling/surface_shape.hpp"

#include <Eigen/Geometry>
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <span>

namespace drivetwin {

/// Tries the features of one geom, as spheres, against the surface.
class SurfaceShape::Finder {
 public:
  Finder(const SurfaceShape& shape, const mjData& d, int geom, double offset, double margin,
         std::vector<Touch>& touches)
      : shape_(shape),
        origin_(shape.origin_ + offset * shape.axes_.col(2)),
        centre_(shape.axes_.transpose() * (Vector3(d.geom_xpos + 3 * geom) - origin_)),
        d_(d),
        margin_(margin),
        touches_(touches),
        first_(touches.size()) {}

  void geom(const mjModel& m, int id) {
    const Nearest from_centre = shape_.nearest(centre_);
    if (from_centre.distance - m.geom_rbound[id] - shape_.wave_amplitude_ > margin_) return;
    const Vector3 size(m.geom_size + 3 * id);
    if (m.geom_type[id] == mjGEOM_SPHERE) {
      add(0, centre_, size[0], from_centre);
      return;
    }
    // MuJoCo's matrices are stored by rows, so this view of one is its transpose.
    turn_ = (Matrix3::Map(d_.geom_xmat + 9 * id) * shape_.axes_).transpose();
    const Vector3 inward = -turn_.transpose() * from_centre.normal;
    // No part of the surface is beyond this plane, which is given in the geom's frame.
    const Nearest bound = shape_.wave_amplitude_ == 0
                              ? Nearest{from_centre.distance, -inward}
                              : Nearest{centre_.z() - shape_.wave_amplitude_, turn_.row(2)};
    const Vector3 box_centre(m.geom_aabb + 6 * id);
    const double box_reach = bound.normal.cwiseAbs().dot(Vector3(m.geom_aabb + 6 * id + 3));
    if (bound.distance + bound.normal.dot(box_centre) - box_reach > margin_) return;
    switch (m.geom_type[id]) {
      case mjGEOM_CAPSULE:
        capsule(size[0], size[1]);
        break;
      case mjGEOM_CYLINDER:
        cylinder(size[0], size[1], inward);
        limit_tilt(m.geom_rbound[id]);
        break;
      case mjGEOM_ELLIPSOID:
        corner(0, size.cwiseProduct(size.cwiseProduct(inward).normalized()));
        break;
      case mjGEOM_BOX:
        box(size);
        break;
      default:
        mesh(m, m.geom_dataid[id], bound);
        limit_tilt(m.geom_rbound[id]);
    }
    if (shape_.size_ && m.geom_type[id] != mjGEOM_CAPSULE) facing_point(m, id, from_centre);
  }

 private:
  static constexpr int kSideFeature = -1;
  static constexpr double kLeastLeeway = 1e-6;  // m
  static constexpr double kEdgeTurn = 5e-4;     // rad of a sphere's way around an edge, in a step
  static constexpr double kDepthShift = 3e-3;   // of the depth, by which a rim may rise in a step

  /// Some vertices of a mesh.
  struct Patch {
    Nearest nearest{std::numeric_limits<double>::infinity(), Vector3::UnitZ()};
    Vector3 deepest = Vector3::Zero();
    Vector3 moment = Vector3::Zero();
    double depths = 0;

    void include(const Vector3& point, const Nearest& found) {
      const double to_edge = std::min(nearest.to_edge, std::max(found.to_edge, found.distance));
      if (found.distance < nearest.distance) {
        nearest = found;
        deepest = point;
      }
      nearest.to_edge = to_edge;
      const double depth = std::max(-found.distance, 0.0);
      moment += depth * point;
      depths += depth;
    }
    [[nodiscard]] Vector3 centre() const { return depths > 0 ? moment / depths : deepest; }
  };

  void add(int feature, const Vector3& centre, double radius, const Nearest& nearest) {
    const double gap = nearest.distance - radius;
    if (gap > margin_) return;
    const Vector3& normal = nearest.normal;
    const int across = std::abs(normal.x()) < 0.9 ? 0 : 2;
    const Vector3 tangent = (Vector3::Unit(across) - normal[across] * normal).normalized();
    Matrix3 axes;
    axes << tangent, normal.cross(tangent), normal;
    const double travel =
        std::max({nearest.to_edge / 2, gap / 2, kEdgeTurn * radius, kLeastLeeway});
    touches_.push_back({feature, gap, origin_ + shape_.axes_ * (centre - radius * normal),
                        shape_.axes_ * axes, Leeway{.travel = travel}});
  }

  [[nodiscard]] std::span<Touch> found() const { return std::span(touches_).subspan(first_); }

  /// For points that wander over the geom as it tilts, or as a wave does under it. They do so the
  /// faster the shallower they are.
  void limit_tilt(double radius) {
    if (found().empty()) return;
    const double gap = std::ranges::min(found(), {}, &Touch::gap).gap;
    const double tilt = std::max(kDepthShift * std::abs(gap), kLeastLeeway) / radius;
    const double curvature = std::abs(shape_.wave_amplitude_) * std::pow(shape_.wave_number_, 2);
    for (Touch& touch : found()) {
      touch.leeway = {1 / std::max(1 / touch.leeway.travel, curvature / tilt), tilt};
    }
  }

  void sphere(int feature, const Vector3& centre, double radius) {
    add(feature, centre, radius, shape_.nearest(centre));
  }

  void corner(int feature, const Vector3& local) { sphere(feature, centre_ + turn_ * local, 0); }

  void capsule(double radius, double half_length) {
    const Vector3 from = centre_ - half_length * turn_.col(2);
    const Vector3 to = centre_ + half_length * turn_.col(2);
    sphere(0, from, radius);
    sphere(1, to, radius);
    if (!shape_.size_) return;
    const Vector3 between = shape_.nearest_on_segment(from, to);
    if (std::min((between - from).norm(), (between - to).norm()) > 0.01 * radius) {
      sphere(kSideFeature, between, radius);
    }
  }

  /// Fixed points on each rim hold a cylinder that stands; the deepest one, a cylinder that rolls.
  /// That one comes out from the axis with the lean, so that its force cannot jump about.
  void cylinder(double radius, double half_length, const Vector3& inward) {
    constexpr int kRimPoints = 4;
    constexpr double kLeanForDepth = 1e-3;  // rad, from which on it has the rim's depth
    constexpr double kLeanForPlace = 0.02;  // and its place
    const double lean = inward.head<2>().norm();
    int feature = 0;
    for (const double end : {-half_length, half_length}) {
      for (int i = 0; i < kRimPoints; ++i) {
        const double along = i < 2 ? radius : -radius;
        corner(feature++, i % 2 == 0 ? Vector3(along, 0, end) : Vector3(0, along, end));
      }
      const auto towards_rim = [&](double full_lean) -> Vector3 {
        const double scale = radius / std::max(lean, full_lean);
        return centre_ + turn_ * Vector3(scale * inward.x(), scale * inward.y(), end);
      };
      add(feature++, towards_rim(kLeanForPlace), 0, shape_.nearest(towards_rim(kLeanForDepth)));
    }
  }

  void box(const Vector3& half) {
    for (unsigned i = 0; i < 8; ++i) {
      const auto side = [i](unsigned axis) { return (i & (1U << axis)) != 0 ? 1.0 : -1.0; };
      corner(static_cast<int>(i), half.cwiseProduct(Vector3(side(0), side(1), side(2))));
    }
  }

  /// One point for each octant of the convex hull, as deep as its deepest vertex. It lies at the
  /// mean of the vertices by depth, and so moves smoothly: a flat face stands still.
  void mesh(const mjModel& m, int id, const Nearest& bound) {
    if (id < 0) return;
    const int* hull = m.mesh_graphadr[id] < 0 ? nullptr : m.mesh_graph + m.mesh_graphadr[id];
    const int count = hull == nullptr ? m.mesh_vertnum[id] : hull[0];
    const float* vertices = m.mesh_vert + 3 * m.mesh_vertadr[id];
    std::array<Patch, 8> patches;
    for (int i = 0; i < count; ++i) {
      const int index = hull == nullptr ? i : hull[2 + count + i];
      const Vector3 local = Eigen::Vector3f(vertices + 3 * index).cast<double>();
      const double least = bound.distance + bound.normal.dot(local);
      if (least > margin_) continue;
      Patch& patch =
          patches[(local.array() > 0).cast<int>().matrix().dot(Eigen::Vector3i(1, 2, 4))];
      if (least > std::max(patch.nearest.distance, 0.0)) continue;
      const Vector3 point = centre_ + turn_ * local;
      patch.include(point, shape_.nearest(point));
    }
    for (int octant = 0; const Patch& patch : patches) {
      add(octant++, patch.centre(), 0, patch.nearest);
      if (patch.depths > 0) touches_.back().weight = patch.depths / -patch.nearest.distance;
    }
  }

  /// A face wider than the slab has no corner on it. So a ray from the slab's nearest point
  /// towards the geom's centre finds one more point to try.
  void facing_point(const mjModel& m, int id, const Nearest& from_centre) {
    const Vector3& normal = from_centre.normal;
    const Vector3 direction = shape_.axes_ * normal;
    const Vector3 centre(d_.geom_xpos + 3 * id);
    const double back = 2 * m.geom_rbound[id];
    const Vector3 start = centre - back * direction;
    const double hit = m.geom_dataid[id] >= 0
                           ? mj_rayMesh(&m, &d_, id, start.data(), direction.data(), nullptr)
                           : mju_rayGeom(centre.data(), d_.geom_xmat + 9 * id, m.geom_size + 3 * id,
                                         start.data(), direction.data(), m.geom_type[id], nullptr);
    if (hit < 0) return;
    sphere(kSideFeature, centre_ + (hit - back) * normal, 0);
    if (found().empty() || found().back().feature != kSideFeature) return;
    // The ray swings round, and the point with it, once the centre is beyond an edge.
    double& travel = found().back().leeway.travel;
    travel = std::min(travel, std::max(from_centre.to_edge / 2, kLeastLeeway));
  }

  const SurfaceShape& shape_;
  Vector3 origin_;
  Vector3 centre_;
  const mjData& d_;
  Matrix3 turn_;  // from the geom's frame to the surface's
  double margin_;
  std::vector<Touch>& touches_;
  std::size_t first_;  // of this geom's
};

SurfaceShape::SurfaceShape(const Surface& surface)
    : origin_(to_vector3(surface.point)),
      axes_(surface.axes()),
      wave_amplitude_(surface.wave_amplitude),
      wave_number_(2 * std::numbers::pi / surface.wave_length) {
  if (!surface.size.empty()) size_ = to_vector3(surface.size);
}

void SurfaceShape::find_touches(const mjModel& m, const mjData& d, int geom, double offset,
                                double margin, std::vector<Touch>& touches) const {
  Finder(*this, d, geom, offset, margin, touches).geom(m, geom);
}

/// The face is z = amplitude sin(k x). Newton's method finds the foot of the perpendicular.
SurfaceShape::Nearest SurfaceShape::nearest_on_face(const Vector3& point) const {
  if (wave_amplitude_ == 0) return {point.z(), Vector3::UnitZ()};
  double x = point.x();
  double height = 0;
  double slope = 0;
  for (int i = 0; i < 6; ++i) {
    height = wave_amplitude_ * std::sin(wave_number_ * x);
    slope = wave_amplitude_ * wave_number_ * std::cos(wave_number_ * x);
    const double above = point.z() - height;
    const double bend =
        std::max(1 + slope * slope + above * height * wave_number_ * wave_number_, 0.5);
    const double step =
        std::clamp((point.x() - x + above * slope) / bend, -1 / wave_number_, 1 / wave_number_);
    if (std::abs(step) * wave_number_ < 1e-3 || i == 5) break;
    x += step;
  }
  const Vector3 normal = Vector3(-slope, 0, 1).normalized();
  return {normal.dot(point - Vector3(x, point.y(), height)), normal};
}

SurfaceShape::Nearest SurfaceShape::nearest(const Vector3& point) const {
  Nearest face = nearest_on_face(point);
  if (!size_) return face;
  // How far the point is beyond the sides, and beyond the front or the back.
  const Vector3& size = *size_;
  if (const double behind = -point.z() - size.z(); behind > face.distance) {
    face = {behind, -Vector3::UnitZ()};
  }
  const Vector3 beyond(std::abs(point.x()) - size.x() / 2, std::abs(point.y()) - size.y() / 2,
                       face.distance);
  Matrix3 outward;
  outward << std::copysign(1.0, point.x()) * Vector3::UnitX(),
      std::copysign(1.0, point.y()) * Vector3::UnitY(), face.normal;
  int side = 0;
  const double most = beyond.maxCoeff(&side);
  const double next = std::max(beyond[(side + 1) % 3], beyond[(side + 2) % 3]);
  if (next <= 0) return {most, outward.col(side), std::min(most, 0.0) - next};
  const Vector3 outside = beyond.cwiseMax(0);
  return {outside.norm(), (outward * outside).normalized(), 0};
}

/// The distance to a slab is convex along a segment, so its slope changes sign once.
Vector3 SurfaceShape::nearest_on_segment(const Vector3& from, const Vector3& to) const {
  const Vector3 along = to - from;
  if (nearest(from).normal.dot(along) >= 0) return from;
  if (nearest(to).normal.dot(along) <= 0) return to;
  double low = 0;
  double high = 1;
  for (int i = 0; i < 16; ++i) {
    const double middle = (low + high) / 2;
    (nearest(from + middle * along).normal.dot(along) < 0 ? low : high) = middle;
  }
  return from + (low + high) / 2 * along;
}

}  // namespace drivetwin
