#include "drivetwin/controllers/pid.hpp"

#include <algorithm>
#include <cmath>

#include "drivetwin/controllers/parts/filters.hpp"
#include "drivetwin/core/status.hpp"

namespace drivetwin {

void Pid::Cascade::declare(Parameters& p) {
  p.number("position_gain", &position_gain, "1/s", {0, 1e5},
           "Velocity demand for each radian of error; 0 leaves a plain velocity loop");
  p.number("kp", &kp, "Nms/rad", kGains, "Proportional gain of the velocity loop");
  p.number("ki", &ki, "Nm/rad", kGains, "Integral gain of the velocity loop");
  p.number("velocity_limit", &velocity_limit, "rad/s", kGains, "The largest velocity demand");
}

void Pid::declare_law(Parameters& p) {
  p.number("kp", &kp, "Nm/rad", kGains, "Proportional gain");
  p.number("ki", &ki, "Nm/(rad s)", kGains, "Integral gain");
  p.number("kd", &kd, "Nms/rad", kGains, "Derivative gain");
  p.choice("form", &form, {"parallel", "cascade"},
           "One law with kp, ki and kd, or a position loop around a velocity loop");
  p.section("cascade", cascade);
  p.number("derivative_bandwidth", &derivative_bandwidth, "rad/s", kBandwidths,
           "A low-pass on the derivative term; if unset, only the drive's velocity filter");
  p.flag("anti_windup", &anti_windup, "Stop integrating further into a limit");
  p.choice("output", &output, {"torque", "voltage"},
           "With voltage, the gains are in volts and bypass the current loop");
}

void Pid::prepare_law(RobotModel& model, double period) {
  const int count = model.joint_count();
  const Vector precise = each_joint(tuning(), &JointTuning::precise_stiffness);
  stiffness_ = spread("kp", kp, response.stiffness(tuning(), precise));
  damping_ = spread("kd", kd, response.damping(tuning(), stiffness_));

  // The integral's corner stays well below the loop's own speed, and below what delay allows.
  Vector speed(count);
  output_limit_.resize(count);
  for (int j = 0; j < count; ++j) {
    const JointTuning& joint = tuning()[j];
    speed[j] = std::min({std::sqrt(stiffness_[j] / joint.inertia), damping_[j] / joint.inertia,
                         1 / (joint.loop_lag(period) + kDelayAllowance)});
    const Drive& drive = model.drive(j);
    output_limit_[j] = output == Output::torque ? drive.limits.torque : drive.supply.voltage;
  }
  integral_gain_ = spread("ki", ki, stiffness_.cwiseProduct(speed) / 8);
  if (form == Form::cascade) prepare_cascade(speed);

  derivative_smoothing_ = derivative_bandwidth ? smoothing(*derivative_bandwidth, period) : 1;
  keep_sized(count, integral_, slow_rate_error_);
  integral_ = (integral_gain_.array() > 0).select(integral_, 0.0);
}

void Pid::prepare_cascade(const Vector& speed) {
  damping_ = spread("cascade.kp", cascade.kp, damping_);
  position_gain_ = spread("cascade.position_gain", cascade.position_gain, speed / 3);
  integral_gain_ = spread("cascade.ki", cascade.ki, damping_.cwiseProduct(speed) / 5);
  velocity_limit_ = spread("cascade.velocity_limit", cascade.velocity_limit,
                           Vector::Constant(speed.size(), kGains.max));
  stiffness_ = damping_.cwiseProduct(position_gain_) + integral_gain_;
}

void Pid::reset_law(const Measurement& m, const Vector& holding) {
  const Vector& start = output == Output::torque ? holding : m.mean_voltage_q;
  integral_ = (integral_gain_.array() > 0).select(start, 0.0);
  slow_rate_error_.setZero();
}

bool Pid::winds_up(const Measurement& m, int joint, double demand, double error) const {
  constexpr auto kLimits =
      bit(Status::torque_limit) | bit(Status::current_limit) | bit(Status::voltage_limit);
  const bool deaf = m.status[joint] >= bit(Status::calibrating);  // or faulted
  const bool limited = (m.status[joint] & kLimits) != 0 || std::abs(demand) > output_limit_[joint];
  return anti_windup && (deaf || (limited && demand * error > 0));
}

void Pid::update_law(const Measurement& m, Command& command) {
  for (int j = 0; j < integral_.size(); ++j) {
    double error = m.target_position[j] - m.measured_position[j];
    command.position[j] = m.target_position[j];
    command.velocity[j] = m.target_velocity[j];
    if (form == Form::parallel) {
      command.stiffness[j] = stiffness_[j];
    } else {
      command.velocity[j] = std::clamp(m.target_velocity[j] + position_gain_[j] * error,
                                       -velocity_limit_[j], velocity_limit_[j]);
      error = command.velocity[j] - m.measured_velocity[j];
    }
    if (output == Output::voltage) command.torque[j] = 0;
    if (derivative_bandwidth) {
      const double rate_error = command.velocity[j] - m.measured_velocity[j];
      slow_rate_error_[j] += derivative_smoothing_ * (rate_error - slow_rate_error_[j]);
      command.torque[j] += damping_[j] * slow_rate_error_[j];
    } else {
      command.damping[j] = damping_[j];
    }
    if (!winds_up(m, j, command.torque_at(m, j) + integral_[j], error)) {
      integral_[j] += integral_gain_[j] * error * m.period;
    }
    command.torque[j] += integral_[j];
    if (output == Output::voltage) command.voltage[j] = command.torque_at(m, j);
  }
}

void Pid::report_law(ControllerReport& report) const {
  if (output == Output::torque) report.stiffness_demand = stiffness_;
}

}  // namespace drivetwin
