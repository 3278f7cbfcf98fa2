#include "drivetwin/controllers/cartesian_impedance.hpp"

namespace drivetwin {

void CartesianImpedance::declare_law(Parameters& p) {
  p.number("stiffness", &stiffness, "N/m", kGains, "One value, or one for each axis");
  p.number("damping", &damping, "Ns/m", kGains,
           "One value, or one for each axis; if unset, it follows the arm's apparent mass");
  tip.declare(p);
}

void CartesianImpedance::prepare_law(RobotModel& model, double period) {
  tip.prepare(model, tuning(), {stiffness, damping, {}, response});
  clock_ = SlowClock(TipImpedance::kShapeInterval, period);
  keep_sized(model.joint_count(), no_offset_, rate_error_);
}

void CartesianImpedance::update_law(const Measurement& m, Command& command) {
  if (clock_.due()) tip.shape(m, tuning());
  tip.add_springs(m, no_offset_, command.torque);
  tip.add_force(m, command.torque);
  rate_error_ = m.target_velocity - m.measured_velocity;
  for (int j = 0; j < rate_error_.size(); ++j) {
    // Each joint's own share of spring and damper acts in its drive, free of the host's delay.
    command.position[j] = m.measured_position[j];
    command.velocity[j] = m.target_velocity[j];
    command.stiffness[j] = tip.joint_stiffness(j, j);
    command.damping[j] = tip.joint_damping(j, j);
    command.torque[j] +=
        tip.joint_damping.col(j).dot(rate_error_) - command.damping[j] * rate_error_[j];
  }
}

void CartesianImpedance::report_law(ControllerReport& report) const {
  report.stiffness_demand = tip.joint_stiffness.diagonal();
  report.tip_stiffness = tip.stiffness();
}

}  // namespace drivetwin
