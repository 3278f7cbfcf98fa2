#pragma once

#include <array>

#include "drivetwin/engine/drive/lanes.hpp"

namespace drivetwin {

/// MuJoCo's model of one contact or joint limit, as the "Computation" chapter of its manual gives
/// it, so that a tick can find the force that MuJoCo's solver would. Axes: two tangents, normal.
struct SoftConstraint {
  enum class Cone { frictionless, pyramidal, elliptic };

  Cone cone = Cone::frictionless;
  double stiffness = 0;                     // of the reference acceleration, 1/s2
  double damping = 0;                       // 1/s
  std::array<double, 5> impedance_curve{};  // MuJoCo's solimp
  double softness = 0;                      // the regulariser R at an impedance of one half
  std::array<double, 2> friction{};
  double cone_slope = 0;  // of the elliptic cone, once it is scaled to be round
};

struct Interactions;

/// Finds the forces of all `points.constraints`, and adds their effect to `acceleration`.
void solve_constraints(Interactions& points, Lanes* acceleration);

}  // namespace drivetwin
