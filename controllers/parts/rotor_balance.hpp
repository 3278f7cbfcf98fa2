#pragma once

#include "drivetwin/controllers/tuning.hpp"
#include "drivetwin/core/measurement.hpp"

namespace drivetwin {

/// The terms of one rotor's equation of motion, as means over the last period. The torques are
/// made as late as the drive's velocity estimate is, so that an observer built on them sees
/// nothing of the controller's own action.
class RotorBalance {
 public:
  void prepare(const Drive& drive, const JointTuning& joint, double period);
  /// From rest: no acceleration.
  void reset(const Measurement& m, int joint);
  void update(const Measurement& m, int joint);

  /// What accelerates neither rotor nor link: friction, cogging and any error in Kt. Nm
  [[nodiscard]] double lost_torque() const { return motor_torque - inertial_torque - gear_torque; }

  double acceleration = 0;     // rad/s2
  double motor_torque = 0;     // Nm
  double inertial_torque = 0;  // Nm
  double gear_torque = 0;      // Nm

 private:
  double inertia_ = 0;
  double torque_per_amp_ = 0;
  double rate_ = 0;
  double smoothing_ = 1;
  double last_velocity_ = 0;
  double last_gear_torque_ = 0;
};

/// The believed friction at the joint, with the sign of `velocity`, and smooth through zero. Nm
double model_friction(const Drive& drive, double velocity, double load);
/// How much friction, either way, a joint at or near rest can hold beyond that. Nm
double hidden_friction(const Drive& drive, double velocity, double load);

}  // namespace drivetwin
