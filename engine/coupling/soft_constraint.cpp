#include "drivetwin/engine/coupling/soft_constraint.hpp"

#include <mujoco/mujoco.h>

#include <algorithm>
#include <cmath>

#include "drivetwin/engine/coupling/interactions.hpp"
#include "drivetwin/engine/coupling/vectors.hpp"

namespace drivetwin {
namespace {

double impedance(const std::array<double, 5>& curve, double depth) {
  const auto [first, last, width, midpoint, power] = curve;
  const auto bend = [exponent = power](double x) {
    return exponent == 2 ? x * x : std::pow(x, exponent);
  };
  const double x = std::min(depth / std::max(width, mjMINVAL), 1.0);
  const double rise = x <= midpoint ? midpoint * bend(x / midpoint)
                                    : 1 - (1 - midpoint) * bend((1 - x) / (1 - midpoint));
  return std::clamp(first + rise * (last - first), mjMINIMP, mjMAXIMP);
}

/// In each zone of the cone the force is -K y, where y is the acceleration beyond the reference.
/// The cost is homogeneous, so K is also the force's derivative. This gives K for R = 1.
Matrix3 pyramid_slope(const SoftConstraint& c, const Vector3& y) {
  Matrix3 slope = Matrix3::Zero();
  for (int axis = 0; axis < 2; ++axis) {
    for (const double lean : {c.friction[axis], -c.friction[axis]}) {
      if (y.z() + lean * y[axis] >= 0) continue;
      slope(2, 2) += 1;
      slope(axis, axis) += lean * lean;
      slope(axis, 2) = slope(2, axis) += lean;
    }
  }
  return slope;
}

Matrix3 ellipse_slope(const SoftConstraint& c, const Vector3& y) {
  const double mu = c.cone_slope;
  const Vector3 scale(c.friction[0] / mu, c.friction[1] / mu, 1);
  const Vector3 round = scale.cwiseProduct(y);
  const double sideways = round.head<2>().norm();
  if (round.z() >= mu * sideways) return Matrix3::Zero();
  if (mu * round.z() + sideways <= 0) return scale.cwiseAbs2().asDiagonal();
  const Vector3 outward(-mu * round.x() / sideways, -mu * round.y() / sideways, 1);
  const Vector3 around(-round.y() / sideways, round.x() / sideways, 0);
  const Matrix3 slope = outward * outward.transpose() +
                        mu * (mu - round.z() / sideways) * around * around.transpose();
  return scale.asDiagonal() * slope * scale.asDiagonal() / (1 + mu * mu);
}

Matrix3 unit_slope(const SoftConstraint& c, const Vector3& y) {
  if (c.cone == SoftConstraint::Cone::pyramidal) return pyramid_slope(c, y);
  if (c.cone == SoftConstraint::Cone::elliptic) return ellipse_slope(c, y);
  return Vector3(0, 0, y.z() < 0 ? 1 : 0).asDiagonal();
}

/// Sets the point's K for its present y, and returns -K y.
Lanes linearise(ConstraintPoint& point) {
  const Matrix3 slope = point.mass * unit_slope(point.law, to_vector(point.excess));
  for (int axis = 0; axis < 3; ++axis) point.slope[axis] = to_lanes(slope.col(axis));
  return -combine(point.slope, point.excess);
}

/// With every K fixed: (M + sum J'KJ) x = -sum J'K y0 gives the acceleration x that they add.
const double* solve_linear(Interactions& points) {
  const int n = points.dofs;
  double* hessian = points.workspace.data();
  double* change = hessian + n * n;
  std::ranges::copy(points.mass_matrix, hessian);
  std::fill_n(change, n, 0);
  for (const ConstraintPoint& point : points.constraints) {
    if (point.mass == 0) continue;
    const Lanes* column = &points.jacobians[point.index * n];
    for (int i = 0; i < n; ++i) {
      const Lanes weighted = combine(point.slope, column[i]);
      change[i] -= dot(weighted, point.unforced);
      for (int j = 0; j <= i; ++j) hessian[i * n + j] += dot(weighted, column[j]);
    }
  }
  mju_cholFactor(hessian, n, mjMINVAL);
  mju_cholSolve(change, hessian, change, n);
  return change;
}

}  // namespace

/// Newton's method, from the last tick's forces. It ends in one step unless a contact changes
/// between sticking, sliding and letting go.
void solve_constraints(Interactions& points, Lanes* acceleration) {
  constexpr int kFullSteps = 6;
  constexpr int kMostSteps = 40;
  for (const ConstraintPoint& point : points.constraints)
    points.respond(point, -point.force, acceleration);
  for (ConstraintPoint& point : points.constraints) {
    const double gap = point.position[2];
    const double d = impedance(point.law.impedance_curve, std::abs(gap));
    point.mass = gap < 0 ? d / ((1 - d) * point.law.softness) : 0;
    point.unforced = points.project(point, acceleration) + point.law.damping * point.velocity +
                     Lanes(0, 0, point.law.stiffness * d * gap);
    linearise(point);
  }
  bool settled = false;
  for (int step = 0; step < kMostSteps && !settled; ++step) {
    const double* change = solve_linear(points);
    settled = true;
    for (ConstraintPoint& point : points.constraints) {
      const Lanes excess = point.unforced + points.project(point, change);
      point.force = -combine(point.slope, excess);
      // Full steps may circle between two zones; half steps do not.
      point.excess = step < kFullSteps ? excess : 0.5 * (point.excess + excess);
      const Lanes miss = linearise(point) - point.force;
      settled = settled && dot(miss, miss) <= 1e-10 * dot(point.force, point.force);
    }
  }
  for (const ConstraintPoint& point : points.constraints)
    points.respond(point, point.force, acceleration);
}

}  // namespace drivetwin
