#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "drivetwin/core/linear_algebra.hpp"
#include "drivetwin/core/mujoco.hpp"
#include "drivetwin/engine/coupling/leeway.hpp"
#include "drivetwin/engine/setup.hpp"

namespace drivetwin {

/// A place where a geom is near a surface.
struct Touch {
  int feature = 0;
  double gap = 0;  // negative in penetration
  Vector3 point;   // on the geom
  Matrix3 axes;    // columns: two tangents and the outward normal
  Leeway leeway;
  double weight = 1;  // how many points of this depth it stands for
};

/// The geometry of a surface. It is not a MuJoCo geom, so that it can be added to a compiled model
/// and moved in mid-run. Geoms meet it with their corners, ends and deepest points.
class SurfaceShape {
 public:
  explicit SurfaceShape(const Surface& surface);

  /// Appends the touches with a gap under `margin`. `offset` shifts the surface along its normal.
  void find_touches(const mjModel& m, const mjData& d, int geom, double offset, double margin,
                    std::vector<Touch>& touches) const;

 private:
  /// In the surface's frame.
  struct Nearest {
    double distance = 0;
    Vector3 normal;
    double to_edge = std::numeric_limits<double>::infinity();  // zero if an edge is nearest
  };
  class Finder;

  [[nodiscard]] Nearest nearest(const Vector3& point) const;
  [[nodiscard]] Nearest nearest_on_face(const Vector3& point) const;
  [[nodiscard]] Vector3 nearest_on_segment(const Vector3& from, const Vector3& to) const;

  Vector3 origin_;
  Matrix3 axes_;
  std::optional<Vector3> size_;
  double wave_amplitude_;
  double wave_number_;
};

}  // namespace drivetwin
