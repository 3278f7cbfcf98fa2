#pragma once

#include <complex>
#include <functional>
#include <vector>

#include "drivetwin/core/robot_model.hpp"

namespace drivetwin {

inline constexpr Range kGains{0, 1e9};
inline constexpr Range kBandwidths{1e-3, 1e5};

/// The delay between controller and drives that default gains leave room for. s
inline constexpr double kDelayAllowance = 2e-3;

/// One joint as a linear two-mass system in the start pose, from which default gains follow.
struct JointTuning {
  double inertia = 0;         // kg m2, rotor and link
  double rotor_inertia = 0;   // kg m2
  double gear_stiffness = 0;  // Nm/rad, under the start pose's load
  double dry_friction = 0;    // Nm, under that load
  double velocity_lag = 0;    // s, of the drive's velocity estimate
  double torque_lag = 0;      // s, from a torque demand in the drive to that torque
  double max_damping = 0;     // Nms/rad: half of what can make the drive's own loop unstable

  /// The link against a locked rotor, and both free. rad/s
  [[nodiscard]] double antiresonance() const;
  [[nodiscard]] double resonance() const;
  /// Around a loop through the controller, without any network delay. s
  [[nodiscard]] double loop_lag(double period) const { return torque_lag + velocity_lag + period; }

  /// The stiffest spring that the drive can damp well. Nm/rad
  [[nodiscard]] double max_stiffness() const;
  /// Default springs, in Nm/rad: to be led by hand, to track, and to hold against a load.
  [[nodiscard]] double soft_stiffness() const;
  [[nodiscard]] double firm_stiffness() const;
  [[nodiscard]] double precise_stiffness() const;
  /// For that damping ratio, or as near as the drive allows. Nms/rad
  [[nodiscard]] double damping_for(double stiffness, double ratio) const;
};

using Tuning = std::vector<JointTuning>;
/// The frequency response of a filter on a joint's torque demand, at a frequency in rad/s.
using TorqueFilter = std::function<std::complex<double>(int joint, double speed)>;
Tuning tune(RobotModel& model, const TorqueFilter& filter = {});

/// One figure of each joint, such as `&JointTuning::soft_stiffness`.
template <class Figure>
Vector each_joint(const Tuning& tuning, const Figure& figure) {
  Vector values(tuning.size());
  for (Eigen::Index j = 0; j < values.size(); ++j) values[j] = std::invoke(figure, tuning[j]);
  return values;
}

/// Gains given as the response that they should have. Gains that are set outrank it.
struct Response {
  List bandwidth;
  double damping_ratio = 1;

  void declare(Parameters& p);
  /// The springs with that bandwidth, or `fallback` where it is unset.
  [[nodiscard]] Vector stiffness(const Tuning& tuning, const Vector& fallback) const;
  [[nodiscard]] Vector damping(const Tuning& tuning, const Vector& stiffness) const;
};

}  // namespace drivetwin
