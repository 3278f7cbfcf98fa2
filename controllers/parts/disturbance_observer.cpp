#include "drivetwin/controllers/parts/disturbance_observer.hpp"

#include <algorithm>

namespace drivetwin {

void DisturbanceObserver::declare(Parameters& p) {
  p.number("bandwidth", &bandwidth, "rad/s", kBandwidths,
           "How fast the estimate follows; if unset, as fast as delay and gear safely allow");
  p.choice("source", &source, {"current", "torque_sensor"},
           "The motor currents, which need a friction model, or the joint torque sensors");
}

void DisturbanceObserver::prepare(const RobotModel& model, const Tuning& tuning, double period) {
  const int count = model.joint_count();
  if (std::ssize(joints_) != count) started_ = false;
  joints_.resize(count);
  keep_sized(count, link_acceleration_, estimate_, total_);
  dynamics_.prepare(model, period);
  for (int j = 0; j < count; ++j) {
    const JointTuning& joint = tuning[j];
    double safe = 0.4 / (joint.loop_lag(period) + kDelayAllowance);
    // From the currents the joint is taken as rigid, which holds below the antiresonance only.
    if (source == Source::current) safe = std::min(safe, 0.25 * joint.antiresonance());
    const double speed = bandwidth.value_or(safe);
    joints_[j].rotor.prepare(model.drive(j), joint, period);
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
    joint.twist = m.model->drive(j).gear.twist_at(joint.rotor.gear_torque);
    joint.twist_rate = 0;
  }
}

void DisturbanceObserver::measure_acceleration(const Measurement& m) {
  for (int j = 0; j < std::ssize(joints_); ++j) {
    Joint& joint = joints_[j];
    joint.rotor.update(m, j);
    link_acceleration_[j] = joint.rotor.acceleration;
    if (source == Source::current) continue;
    // The sensor also tells how far the link is behind the rotor.
    const double twist = m.model->drive(j).gear.twist_at(joint.rotor.gear_torque);
    const double twist_rate = (twist - joint.twist) / m.period;
    link_acceleration_[j] -= (twist_rate - joint.twist_rate) / m.period;
    joint.twist = twist;
    joint.twist_rate = twist_rate;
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
