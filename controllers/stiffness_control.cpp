#include "drivetwin/controllers/stiffness_control.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

namespace drivetwin {
namespace {

/// The share of the gear's own stiffness that can be demanded; the motor's spring is then 9 gears.
constexpr double kMostOfGear = 0.9;

double softest_gear(const Drive& drive) { return std::ranges::min(drive.gear.stiffness); }

}  // namespace

void StiffnessControl::Adaptive::declare(Parameters& p) {
  p.choice("law", &law, {"linear", "pi"},
           "The soft stiffness plus slope |error|, or that plus a leaking integral of |error|");
  p.number("slope", &slope, "Nm/rad2", kGains,
           "Stiffness gained for each radian of error; if unset, it doubles at 0.04 rad");
  p.number("ki", &ki, "Nm/(rad2 s)", kGains, "Integral gain of the PI; slope times leak if unset");
  p.number("leak", &leak, "1/s", {0, 1e3}, "How fast the integral fades");
  p.number("ceiling", &ceiling, "Nm/rad", kGains, "The most; the precise stiffness if unset");
}

void StiffnessControl::declare_law(Parameters& p) {
  p.choice("mode", &mode, {"soft", "precise", "adaptive"},
           "Yield, hold, or yield to a light touch and stiffen under load");
  p.number("stiffness", &stiffness, "Nm/rad", kGains, "At the link; if set, it outranks the mode");
  p.number("damping", &damping, "Nms/rad", kGains, "If unset, it follows the stiffness");
  p.number("soft_stiffness", &soft_stiffness, "Nm/rad", kGains, "Of the soft mode");
  p.number("precise_stiffness", &precise_stiffness, "Nm/rad", kGains, "Of the precise mode");
  p.section("adaptive", adaptive);
  p.choice("current_d", &current_d, {"mtpa", "zero", "by_stiffness"},
           "The firmware's choice, none, or more torque per amp the stiffer the demand");
  p.number("current_d_limit", &current_d_limit, "A", {0, 1e4}, "The most that by_stiffness uses");
  p.section("identification", identification);
}

void StiffnessControl::prepare_stiffness(const RobotModel& model) {
  // Default springs are the motor's; the link feels them through the gear.
  const auto at_link = [&](double (JointTuning::*spring)() const,
                           std::optional<double> Drive::Modes::* preset) {
    Vector values(model.joint_count());
    for (int j = 0; j < values.size(); ++j) {
      const JointTuning& joint = tuning()[j];
      const double series = 1 / (1 / (joint.*spring)() + 1 / joint.gear_stiffness);
      const std::optional<double>& given = model.drive(j).modes.*preset;
      values[j] = std::min(given ? std::min(*given, joint.max_stiffness()) : series,
                           kMostOfGear * softest_gear(model.drive(j)));
    }
    return values;
  };
  soft_ = spread("soft_stiffness", soft_stiffness,
                 at_link(&JointTuning::soft_stiffness, &Drive::Modes::soft_stiffness));
  const Vector precise =
      spread("precise_stiffness", precise_stiffness,
             at_link(&JointTuning::precise_stiffness, &Drive::Modes::precise_stiffness));
  ceiling_ = spread("adaptive.ceiling", adaptive.ceiling, precise).cwiseMax(soft_);
  const Vector by_mode = response.stiffness(tuning(), mode == Mode::precise ? precise : soft_);
  demand_ = spread("stiffness", stiffness, by_mode);
  if (adapts()) soft_ = demand_.cwiseMin(ceiling_);

  const Vector& most = adapts() ? ceiling_ : demand_;
  for (int j = 0; j < most.size(); ++j) {
    const double possible = kMostOfGear * softest_gear(model.drive(j));
    if (most[j] > possible) {
      throw InputError(
          "stiffness = {:g}: joint '{}' can deliver at most {:g} Nm/rad, since its "
          "gear is in series",
          most[j], model.joint_names()[j], possible);
    }
  }
}

void StiffnessControl::prepare_law(RobotModel& model, double period) {
  const int count = model.joint_count();
  prepare_stiffness(model);
  slope_ = spread("adaptive.slope", adaptive.slope, soft_ / 0.04);
  integral_gain_ = spread("adaptive.ki", adaptive.ki, slope_ * adaptive.leak);
  integral_kept_ = 1 - smoothing(adaptive.leak, period);
  damping_ =
      spread("damping", damping, Vector::Constant(count, std::numeric_limits<double>::quiet_NaN()));

  joints_.resize(count);
  identification.prepare(model, period);
  if (!identification.enabled) identification.reset();
  const Vector& start_load = model.gravity(model.start_position());
  for (int j = 0; j < count; ++j) {
    joints_[j].home_twist = model.drive(j).gear.twist_at(start_load[j]);
    if (!adapts() || adaptive.law != Adaptive::Law::pi) joints_[j].integral = 0;
  }
}

void StiffnessControl::reset_law(const Measurement& /*m*/, const Vector& /*holding*/) {
  for (Joint& joint : joints_) joint.integral = 0;
  identification.reset();
}

void StiffnessControl::adapt(int joint, double error, double period) {
  double& integral = joints_[joint].integral;
  if (adaptive.law == Adaptive::Law::pi) {
    integral = std::min(integral_kept_ * integral + integral_gain_[joint] * error * period,
                        ceiling_[joint] - soft_[joint]);
  }
  demand_[joint] = std::min(soft_[joint] + slope_[joint] * error + integral, ceiling_[joint]);
}

double StiffnessControl::pick_current_d(const Measurement& m, int joint) const {
  const Drive& drive = m.model->drive(joint);
  const Drive::Motor& motor = drive.motor;
  if (current_d == CurrentD::mtpa) return motor.mtpa_current_d(m.mean_current_q[joint]);
  if (current_d == CurrentD::zero || motor.inductance_d == motor.inductance_q) return 0;
  // Torque goes with psi + (Ld - Lq) id, so the current that helps has the sign of Ld - Lq.
  const double span = ceiling_[joint] - soft_[joint];
  const double share = span > 0 ? std::clamp((demand_[joint] - soft_[joint]) / span, 0.0, 1.0) : 1;
  return std::copysign(share * std::min(current_d_limit, drive.limits.current / 2),
                       motor.inductance_d - motor.inductance_q);
}

void StiffnessControl::correct_for_motor(const Measurement& m, int joint, Command& command) const {
  if (const double probe = identification.probe_current()[joint]; probe != 0) {
    command.current_d[joint] = pick_current_d(m, joint) + probe;
  }
  if (corrects_torque(joint)) return;
  const double correction = 1 / identification.torque_scale()[joint];
  command.stiffness[joint] *= correction;
  command.damping[joint] *= correction;
  command.torque[joint] *= correction;
}

void StiffnessControl::update_law(const Measurement& m, Command& command) {
  if (identification.enabled) identification.update(m);
  const bool senses_push =
      observer.enabled && observer.source == DisturbanceObserver::Source::torque_sensor;
  const Vector& weight = m.model->gravity(m.measured_position);
  for (int j = 0; j < demand_.size(); ++j) {
    const Drive::Gear& gear = m.model->drive(j).gear;
    // A push that is cancelled must not move the link by the gear's twist either.
    const double load = senses_push ? weight[j] - observer.estimate()[j] : weight[j];
    const double resting_twist = gear.twist_at(load);
    command.position[j] = m.target_position[j] + resting_twist - joints_[j].home_twist;
    command.velocity[j] = m.target_velocity[j];
    const double error = command.position[j] - m.measured_position[j];
    if (adapts()) adapt(j, std::abs(error), m.period);

    // The gear stiffens under load: its compliance is the secant over the present spring torque.
    const double spring_torque = demand_[j] * error / (1 - demand_[j] / tuning()[j].gear_stiffness);
    const double gear_compliance =
        std::abs(spring_torque) > 1e-6
            ? (gear.twist_at(load + spring_torque) - resting_twist) / spring_torque
            : 1 / gear.stiffness_at(load);
    command.stiffness[j] = demand_[j] / (1 - demand_[j] * gear_compliance);
    command.damping[j] = std::isnan(damping_[j])
                             ? tuning()[j].damping_for(demand_[j], response.damping_ratio)
                             : damping_[j];
    if (current_d != CurrentD::mtpa) command.current_d[j] = pick_current_d(m, j);
    if (identification.enabled) correct_for_motor(m, j, command);
  }
}

}  // namespace drivetwin
