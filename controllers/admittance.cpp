#include "drivetwin/controllers/admittance.hpp"

#include <algorithm>
#include <cmath>

namespace drivetwin {
namespace {

/// Motor encoder and torque sensor lose track of a link that is loose in the gear's play, or
/// against which a light rotor rings by more than a third of a radian between their samples.
bool shows_link_motion(const Drive& drive, const JointTuning& joint, double period) {
  const double ring = std::sqrt(joint.gear_stiffness / joint.rotor_inertia) * period;
  const bool aliased = joint.inertia > 2 * joint.rotor_inertia && ring > 1.0 / 3;
  return drive.gear.backlash == 0 && !aliased;
}

}  // namespace

void Admittance::declare_law(Parameters& p) {
  p.number("mass", &mass, "kg", {1e-9, 1e6},
           "Virtual mass by axis, or kg m2 by joint; the robot's own if unset");
  p.number("damping", &damping, "Ns/m", kGains, "Virtual damper by axis, or Nms/rad by joint");
  p.number("stiffness", &stiffness, "N/m", kGains, "Virtual spring by axis, or Nm/rad by joint");
  tip.declare(p);
  p.choice(
      "force_source", &force_source, {"joint_torque", "wrist", "observer"},
      "The joint torque sensors, the wrist sensor, or the motor currents and a friction model");
  p.choice("space", &space, {"tip", "joint"}, "Where the virtual mass, damper and spring act");
  p.number("force_bandwidth", &force_bandwidth, "rad/s", kBandwidths,
           "The low-pass on the sensed force");
  p.number("lead", &lead, "", {0, 10},
           "How far ahead of the virtual robot the position loop aims, over the loop's own lag; "
           "if unset, 2, or 1 where the force estimate is poor");
  p.number("servo_stiffness", &servo_stiffness, "Nm/rad", {1e-9, 1e9}, "Of the position loop");
  p.number("servo_damping", &servo_damping, "Nms/rad", kGains, "Of the position loop");
}

void Admittance::prepare_joint_space() {
  joint_mass_ = spread("mass", mass, each_joint(tuning(), &JointTuning::inertia));
  Vector usual = each_joint(tuning(), &JointTuning::soft_stiffness) * 4;
  if (!response.bandwidth.empty()) {
    usual = spread("bandwidth", response.bandwidth, usual).cwiseAbs2().cwiseProduct(joint_mass_);
  }
  joint_stiffness_ = spread("stiffness", stiffness, usual);
  const Vector damped = (joint_stiffness_.array() > 0).select(joint_stiffness_, usual);
  joint_damping_ =
      spread("damping", damping,
             2 * response.damping_ratio * damped.cwiseProduct(joint_mass_).cwiseSqrt());
}

void Admittance::prepare_sensor(RobotModel& model, double period) {
  using Source = DisturbanceObserver::Source;
  // A fast estimate steadies contact, but only if it holds nothing of the servo's own action.
  bool faithful = force_source != ForceSource::observer;
  for (int j = 0; j < model.joint_count() && force_source == ForceSource::joint_torque; ++j) {
    faithful = faithful && shows_link_motion(model.drive(j), tuning()[j], period);
  }
  constexpr double kFast = 300;  // rad/s
  sensor_.bandwidth = force_bandwidth;
  if (!force_bandwidth && faithful) sensor_.bandwidth = std::min(kFast, 1 / period);
  lead_ = lead.value_or(faithful ? 2 : 1);
  sensor_.source = force_source == ForceSource::observer ? Source::current : Source::torque_sensor;
  sensor_.prepare(model, tuning(), period);
  if (force_source == ForceSource::wrist) sensor_.reset();
  wrist_ = model.site();
  wrist_smoothing_ = smoothing(1 / sensor_.lag(0), period);
}

void Admittance::prepare_servo(double period) {
  servo_stiffness_ = spread("servo_stiffness", servo_stiffness,
                            each_joint(tuning(), &JointTuning::precise_stiffness));
  servo_damping_ =
      spread("servo_damping", servo_damping, Response().damping(tuning(), servo_stiffness_));
  servo_compliance_ = servo_stiffness_.cwiseInverse() +
                      each_joint(tuning(), &JointTuning::gear_stiffness).cwiseInverse();
  // Making up for a slow filter would undo what it is there for.
  constexpr double kMostFilterLag = 5e-3;  // s
  lead_time_.resize(servo_stiffness_.size());
  for (int j = 0; j < lead_time_.size(); ++j) {
    lead_time_[j] =
        lead_ * (std::min(sensor_.lag(j), kMostFilterLag) + tuning()[j].torque_lag + period / 2);
  }
}

void Admittance::prepare_law(RobotModel& model, double period) {
  const int count = model.joint_count();
  if (space == Space::tip) {
    tip.prepare(model, tuning(), {stiffness, damping, mass, response});
  } else {
    tip.prepare(model, tuning(), {{}, {}, {}, Response()});
    prepare_joint_space();
  }
  prepare_sensor(model, period);
  prepare_servo(period);

  clock_ = SlowClock(TipImpedance::kShapeInterval, period);
  keep_sized(count, outside_, offset_, offset_rate_, torque_, link_offset_);
  step_.setZero(count, count);
}

// The virtual robot starts where the real one is.
void Admittance::reset_law(const Measurement& m, const Vector& /*holding*/) {
  clock_.restart();
  sensor_.reset();
  outside_ = m.model->jacobian(m.measured_position, wrist_).transpose() * m.measured_force;
  offset_ = m.measured_position - m.target_position;
  offset_rate_ = m.measured_velocity - m.target_velocity;
}

void Admittance::aim_law(const Measurement& m) {
  if (space == Space::tip) tip.aim(m);
}

void Admittance::shape(const Measurement& m) {
  if (space == Space::tip) {
    tip.shape(m, tuning());
  } else {
    tip.joint_mass = joint_mass_.asDiagonal();
    tip.joint_damping = joint_damping_.asDiagonal();
    tip.joint_stiffness = joint_stiffness_.asDiagonal();
  }
  step_ = tip.joint_mass + m.period * (tip.joint_damping + m.period * tip.joint_stiffness);
  mju_cholFactor(step_.data(), static_cast<int>(step_.rows()), 1e-15);
}

void Admittance::sense(const Measurement& m) {
  if (force_source == ForceSource::wrist) {
    const Jacobian& jacobian = m.model->jacobian(m.measured_position, wrist_);
    outside_ += wrist_smoothing_ * (jacobian.transpose().lazyProduct(m.measured_force) - outside_);
    return;
  }
  outside_ = sensor_.update(m);
  if (force_source == ForceSource::joint_torque) return;
  // The servo's own effort against stiction must not pass for a push, or the arm would never start.
  const Vector& load = m.model->gravity(m.measured_position);
  for (int j = 0; j < outside_.size(); ++j) {
    const double hidden = hidden_friction(m.model->drive(j), m.measured_velocity[j], load[j]);
    outside_[j] -= std::clamp(outside_[j], -hidden, hidden);
  }
}

void Admittance::sum_torques(const Measurement& m) {
  torque_ = outside_ - tip.joint_damping.lazyProduct(offset_rate_) -
            m.period * tip.joint_stiffness.lazyProduct(offset_rate_);
  tip.add_force(m, torque_);
  // The spring acts on where the link will be, with the give of servo and gear counted in.
  link_offset_ = offset_ + servo_compliance_.cwiseProduct(outside_);
  if (space == Space::joint) {
    torque_ -= joint_stiffness_.cwiseProduct(link_offset_);
    return;
  }
  link_offset_ += m.target_position - m.measured_position;
  tip.add_springs(m, link_offset_, torque_);
}

void Admittance::update_law(const Measurement& m, Command& command) {
  if (clock_.due()) shape(m);
  sense(m);
  sum_torques(m);
  // An implicit Euler step, which is stable for any mass.
  Vector& acceleration = torque_;
  mju_cholSolve(acceleration.data(), step_.data(), torque_.data(), static_cast<int>(step_.rows()));
  for (int j = 0; j < offset_.size(); ++j) {
    offset_rate_[j] += m.period * acceleration[j];
    offset_[j] += m.period * offset_rate_[j];
    // A joint that cannot follow must not be left behind by its virtual twin.
    const double leash = m.model->drive(j).limits.torque / servo_stiffness_[j];
    const double here = m.measured_position[j] - m.target_position[j];
    if (std::abs(offset_[j] - here) > leash) {
      offset_[j] = std::clamp(offset_[j], here - leash, here + leash);
      offset_rate_[j] = m.measured_velocity[j] - m.target_velocity[j];
    }
    command.position[j] = m.target_position[j] + offset_[j] + lead_time_[j] * offset_rate_[j];
    command.velocity[j] = m.target_velocity[j] + offset_rate_[j] + lead_time_[j] * acceleration[j];
    command.stiffness[j] = servo_stiffness_[j];
    command.damping[j] = servo_damping_[j];
  }
}

void Admittance::report_law(ControllerReport& report) const {
  report.stiffness_demand = tip.joint_stiffness.diagonal();
  report.disturbance_estimate = outside_;
  if (space == Space::tip) report.tip_stiffness = tip.stiffness();
}

void Admittance::archive_law(Archive& a) {
  a(clock_, tip, sensor_, outside_, offset_, offset_rate_, step_);
}

}  // namespace drivetwin
