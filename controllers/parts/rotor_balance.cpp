#include "drivetwin/controllers/parts/rotor_balance.hpp"

#include <algorithm>
#include <cmath>

#include "drivetwin/core/friction_law.hpp"

namespace drivetwin {
namespace {

double dry_part(const Drive& drive, double velocity, double load) {
  const Drive::Friction& law = drive.friction;
  const double load_share = velocity * load >= 0 ? law.load_driving : law.load_backdriving;
  return dry_friction(law, velocity, std::abs(load), load_share) +
         drive.motor.iron_drag * drive.gear.ratio;
}

double direction(const Drive& drive, double velocity) {
  return std::clamp(velocity / drive.friction.stribeck_velocity, -1.0, 1.0);
}

}  // namespace

void RotorBalance::prepare(const Drive& drive, const JointTuning& joint, double period) {
  inertia_ = joint.rotor_inertia;
  torque_per_amp_ = drive.motor.torque_constant() * drive.gear.ratio;
  rate_ = 1 / period;
  // This low-pass delays by exactly that lag, on average.
  smoothing_ = period / (period + joint.velocity_lag);
}

void RotorBalance::reset(const Measurement& m, int joint) {
  acceleration = inertial_torque = 0;
  motor_torque = m.applied_torque[joint];
  gear_torque = last_gear_torque_ = m.measured_torque[joint];
  last_velocity_ = m.measured_velocity[joint];
}

void RotorBalance::update(const Measurement& m, int joint) {
  acceleration = (m.measured_velocity[joint] - last_velocity_) * rate_;
  inertial_torque = inertia_ * acceleration;
  const double mean_motor_torque =
      m.applied_torque[joint] +
      torque_per_amp_ * (m.mean_current_q[joint] - m.measured_current_q[joint]);
  motor_torque += smoothing_ * (mean_motor_torque - motor_torque);
  gear_torque += smoothing_ * ((m.measured_torque[joint] + last_gear_torque_) / 2 - gear_torque);
  last_velocity_ = m.measured_velocity[joint];
  last_gear_torque_ = m.measured_torque[joint];
}

double model_friction(const Drive& drive, double velocity, double load) {
  const double viscous =
      drive.friction.viscous + drive.motor.iron_viscous * drive.gear.ratio * drive.gear.ratio;
  return dry_part(drive, velocity, load) * direction(drive, velocity) + viscous * velocity;
}

double hidden_friction(const Drive& drive, double velocity, double load) {
  return dry_part(drive, velocity, load) * (1 - std::abs(direction(drive, velocity)));
}

}  // namespace drivetwin
