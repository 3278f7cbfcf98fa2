#include "drivetwin/controllers/parts/disturbance_observer.hpp"

#include <algorithm>
#include <utility>

namespace drivetwin {

void DisturbanceObserver::declare(Parameters& p) {
  p.number("bandwidth", &bandwidth, "rad/s", kBandwidths,
           "How fast the estimate follows; if unset, as fast as delay and gear safely allow");
  p.choice("source", &source, {"current", "torque_sensor"},
           "The motor currents, which need a friction model, or the joint torque sensors");
}

void DisturbanceObserver::prepare(const RobotModel& model, const Tuning& tuning, double period) {
  const int count = model.joint_count();
  if (std::ssize(joints_) != count || source != running_source_) started_ = false;
  running_source_ = source;
  joints_.resize(count);
  keep_sized(count, link_acceleration_, estimate_, total_);
  dynamics_.prepare(model, period);
  for (int j = 0; j < count; ++j) {
    const JointTuning& joint = tuning[j];
    double safe = 0.4 / (joint.loop_lag(period) + kDelayAllowance);
    // Without the sensor, what the link does is known only well below the antiresonance.
    if (source == Source::current) safe = std::min(safe, 0.25 * joint.antiresonance());
    const double speed = bandwidth.value_or(safe);
    joints_[j].rotor.prepare(model.drive(j), joint, period);
    joints_[j].antiresonance = joint.antiresonance();
    joints_[j].smoothing = smoothing(speed, period);
    joints_[j].lag = 1 / speed + joint.velocity_lag;
  }
}

void DisturbanceObserver::start(const Measurement& m) {
  dynamics_.restart();
  link_acceleration_.setZero();
  for (int j = 0; j < std::ssize(joints_); ++j) {
    Joint& joint = joints_[j];
    joint.rotor.reset(m, j);
    const Drive::Gear& gear = m.model->drive(j).gear;
    joint.twist = source == Source::current ? 0 : gear.twist_at(joint.rotor.gear_torque);
    joint.twist_rate = 0;
  }
}

// The torque sensor also tells how far the link is behind the rotor.
double DisturbanceObserver::sensed_link_acceleration(Joint& joint, const Drive::Gear& gear,
                                                     double period) {
  const double twist = gear.twist_at(joint.rotor.gear_torque);
  const double rate = (twist - std::exchange(joint.twist, twist)) / period;
  return joint.rotor.acceleration - (rate - std::exchange(joint.twist_rate, rate)) / period;
}

// Above its antiresonance the link no longer follows the rotor. Taken as rigid, its whole inertia
// would be fed back around the rotor alone. This is one implicit step of a well-damped gear.
double DisturbanceObserver::modelled_link_acceleration(Joint& joint, double period) {
  constexpr double kDampingRatio = 0.4;
  const double spring = joint.antiresonance * joint.antiresonance;
  const double damper = 2 * kDampingRatio * joint.antiresonance + period * spring;
  joint.twist_rate =
      (joint.twist_rate + period * (joint.rotor.acceleration - spring * joint.twist)) /
      (1 + period * damper);
  const double acceleration = spring * joint.twist + damper * joint.twist_rate;
  joint.twist += period * joint.twist_rate;
  return acceleration;
}

void DisturbanceObserver::measure_acceleration(const Measurement& m) {
  for (int j = 0; j < std::ssize(joints_); ++j) {
    Joint& joint = joints_[j];
    joint.rotor.update(m, j);
    link_acceleration_[j] = source == Source::current
                                ? modelled_link_acceleration(joint, m.period)
                                : sensed_link_acceleration(joint, m.model->drive(j).gear, m.period);
  }
}

const Vector& DisturbanceObserver::update(const Measurement& m) {
  require_prepared(estimate_, m.measured_position);
  started_ ? measure_acceleration(m) : start(m);
  dynamics_.update(*m.model, m.measured_position, m.measured_velocity);
  const Vector& gravity = m.model->gravity(m.measured_position);
  for (int j = 0; j < std::ssize(joints_); ++j) {
    const RotorBalance& rotor = joints_[j].rotor;
    const Drive& drive = m.model->drive(j);
    const double velocity = m.measured_velocity[j];
    const double needed = dynamics_.link_inertia.col(j).dot(link_acceleration_) + gravity[j] +
                          dynamics_.velocity_torque[j];
    double unexplained = needed - rotor.gear_torque;
    double friction = drive.link.damping * velocity;
    if (source == Source::current) {
      unexplained = needed + rotor.inertial_torque - rotor.motor_torque;
      friction += model_friction(drive, velocity, needed - estimate_[j]);
    }
    const double share = started_ ? joints_[j].smoothing : 1;
    total_[j] += share * (unexplained - total_[j]);
    estimate_[j] += share * (unexplained + friction - estimate_[j]);
  }
  started_ = true;
  return estimate_;
}

void DisturbanceObserver::archive(Archive& a) {
  a(started_, joints_, dynamics_, link_acceleration_, estimate_, total_);
}

}  // namespace drivetwin
