#include "drivetwin/controllers/impedance.hpp"

#include <algorithm>
#include <cmath>

#include "drivetwin/controllers/table.hpp"

namespace drivetwin {

void Impedance::Schedule::declare(Parameters& p) {
  p.choice("by", &by, {"time", "position", "error", "speed", "load"},
           "What the gains follow: the time, or each joint's angle, or the size of its error, "
           "velocity or sensed torque beyond gravity");
  p.number("points", &points, "", {-1e9, 1e9}, "Rising values of that variable");
  p.number("stiffness", &stiffness, "Nm/rad", kGains, "The stiffness at each point, one a row");
  p.number("damping", &damping, "Nms/rad", kGains, "The damping at each point, one a row");
}

void Impedance::declare_law(Parameters& p) {
  p.number("stiffness", &stiffness, "Nm/rad", kGains, "Kp, the spring to the target");
  p.number("damping", &damping, "Nms/rad", kGains, "Kd, the damper to the target's velocity");
  p.number("inertia_feedforward", &inertia_feedforward, "kg m2", {0, 1e6},
           "M, which multiplies the target's acceleration; none if unset");
  p.number("torque", &torque, "Nm", {-1e6, 1e6}, "A constant feed-forward torque");
  p.section("schedule", schedule);
}

void Impedance::prepare_law(RobotModel& model, double /*period*/) {
  const Vector zero = Vector::Zero(model.joint_count());
  const Vector firm = each_joint(tuning(), &JointTuning::firm_stiffness);
  stiffness_ = spread("stiffness", stiffness, response.stiffness(tuning(), firm));
  damping_ = spread("damping", damping, response.damping(tuning(), stiffness_));
  inertia_ = spread("inertia_feedforward", inertia_feedforward, zero);
  torque_ = spread("torque", torque, zero);
  prepare_schedule();
}

void Impedance::prepare_schedule() {
  const auto columns = [&](std::string_view key, const Table& rows, const Vector& constant) {
    if (rows.empty()) return Matrix(constant.replicate(1, std::ssize(schedule.points)));
    check_rising("schedule.points", schedule.points, std::ssize(rows));
    return to_columns(key, rows, constant.size());
  };
  check_rising("schedule.points", schedule.points, std::ssize(schedule.points));
  scheduled_stiffness_ = columns("schedule.stiffness", schedule.stiffness, stiffness_);
  scheduled_damping_ = columns("schedule.damping", schedule.damping, damping_);
  if (!schedule.damping.empty() || !damping.empty()) return;
  for (Eigen::Index k = 0; k < scheduled_damping_.cols(); ++k) {
    scheduled_damping_.col(k) = response.damping(tuning(), scheduled_stiffness_.col(k));
  }
}

double Impedance::schedule_variable(const Measurement& m, int joint) const {
  switch (schedule.by) {
    case Schedule::Variable::position:
      return m.measured_position[joint];
    case Schedule::Variable::error:
      return std::abs(m.target_position[joint] - m.measured_position[joint]);
    case Schedule::Variable::speed:
      return std::abs(m.measured_velocity[joint]);
    case Schedule::Variable::load:
      return std::abs(m.measured_torque[joint] - m.model->gravity(m.measured_position)[joint]);
    case Schedule::Variable::time:
      break;
  }
  return m.time;
}

void Impedance::follow_schedule(const Measurement& m) {
  const List& points = schedule.points;
  for (int j = 0; j < stiffness_.size(); ++j) {
    const double at = std::clamp(schedule_variable(m, j), points.front(), points.back());
    const auto above = std::ranges::lower_bound(points, at) - points.begin();
    const auto below = std::max<Eigen::Index>(above - 1, 0);
    const double share = above == 0 ? 0 : (at - points[below]) / (points[above] - points[below]);
    stiffness_[j] =
        std::lerp(scheduled_stiffness_(j, below), scheduled_stiffness_(j, above), share);
    damping_[j] = std::lerp(scheduled_damping_(j, below), scheduled_damping_(j, above), share);
  }
}

void Impedance::update_law(const Measurement& m, Command& command) {
  if (!schedule.points.empty()) follow_schedule(m);
  for (int j = 0; j < stiffness_.size(); ++j) {
    command.position[j] = m.target_position[j];
    command.velocity[j] = m.target_velocity[j];
    command.stiffness[j] = stiffness_[j];
    command.damping[j] = damping_[j];
    command.torque[j] += inertia_[j] * m.target_acceleration[j] + torque_[j];
  }
}

void Impedance::report_law(ControllerReport& report) const { report.stiffness_demand = stiffness_; }

}  // namespace drivetwin
