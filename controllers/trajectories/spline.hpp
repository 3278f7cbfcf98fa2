#pragma once

#include "drivetwin/core/linear_algebra.hpp"

namespace drivetwin {

/// The share of a rest-to-rest minimum-jerk move that is done, with its rates of change.
struct Progress {
  double share = 0;
  double rate = 0;          // 1/s
  double acceleration = 0;  // 1/s2
};
Progress minimum_jerk_progress(double time, double duration);

/// Quintic pieces between knots, at rest outside them. The matrices have one column a knot.
struct Spline {
  Spline() = default;
  /// At rest in every knot. `knot_times` must rise.
  Spline(List knot_times, Matrix knot_positions);

  /// Passes through the inner knots with the least integral of squared jerk.
  void minimise_jerk();
  /// Takes the rates in each knot from its neighbours.
  void differentiate();

  void sample(double time, Vector& position, Vector& velocity, Vector& acceleration) const;
  /// With straight lines in place of the quintics.
  void sample_linear(double time, Vector& position, Vector& velocity, Vector& acceleration) const;

  List times;
  Matrix positions;
  Matrix velocities;
  Matrix accelerations;
};

}  // namespace drivetwin
