#include "drivetwin/controllers/parts/motor_estimator.hpp"

#include <algorithm>
#include <cmath>

#include "drivetwin/controllers/parts/filters.hpp"

namespace drivetwin {

void MotorEstimator::declare(Parameters& p) {
  p.number("memory", &memory, "s", {0.01, 1e6}, "The time of motion over which old data fades");
  p.number("probe", &probe, "", {0, 0.5},
           "A square wave on the d axis while moving, as a share of the current at full torque");
}

void MotorEstimator::prepare(const RobotModel& model, double period) {
  fits_.resize(model.joint_count());
  keep_sized(model.joint_count(), torque_scale_, probe_current_);
  for (int j = 0; j < model.joint_count(); ++j) fits_[j].prepare(model.drive(j), period, memory);
}

void MotorEstimator::reset() {
  for (MotorFit& fit : fits_) fit.reset();
}

const Vector& MotorEstimator::update(const Measurement& m) {
  constexpr double kProbeRate = 25;  // Hz
  require_prepared(torque_scale_, m.measured_position);
  // It stays on one side of zero, where dead time changes least. Negative current is the safe side.
  const double wave = std::fmod(m.time * kProbeRate, 1.0) < 0.5 ? -probe : -2 * probe;
  for (int j = 0; j < torque_scale_.size(); ++j) {
    fits_[j].update(m, j);
    torque_scale_[j] = fits_[j].torque_scale(m.mean_current_d[j]);
    const Drive& drive = m.model->drive(j);
    const double full = drive.limits.torque / (drive.motor.torque_constant() * drive.gear.ratio);
    probe_current_[j] = fits_[j].excited() ? wave * std::min(full, drive.limits.current) : 0;
  }
  return torque_scale_;
}

}  // namespace drivetwin
