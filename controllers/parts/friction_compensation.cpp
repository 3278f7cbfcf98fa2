#include "drivetwin/controllers/parts/friction_compensation.hpp"

#include "drivetwin/controllers/parts/filters.hpp"

namespace drivetwin {
namespace {

using Method = FrictionCompensation::Method;

double default_share(Method method) {
  // Whatever feeds velocity back must leave some friction, or the joint hunts or runs away.
  if (method == Method::model) return 0.7;
  return method == Method::feedforward ? 1 : 0.99;
}

}  // namespace

void FrictionCompensation::declare(Parameters& p) {
  p.choice("compensation", &compensation, {"off", "feedforward", "model", "sensor", "auto"},
           "From the model at the target's or the measured velocity, or observed with the torque "
           "sensor; auto is the last, on joints with friction to speak of");
  p.number("share", &share, "", {0, 2},
           "How much of it is cancelled; if unset, 1 by feedforward, 0.7 by model, 0.99 by sensor");
  p.number("bandwidth", &bandwidth, "rad/s", kBandwidths, "Of the observer on the torque sensor");
}

void FrictionCompensation::prepare(const RobotModel& model, const Tuning& tuning, double period) {
  const int count = model.joint_count();
  joints_.resize(count);
  keep_sized(count, torque_);
  share_ = share.value_or(default_share(compensation));
  smoothing_ = smoothing(bandwidth, period);
  for (int j = 0; j < count; ++j) {
    const bool stands_out = tuning[j].dry_friction > 3 * model.drive(j).torque_sensor.noise;
    const Method picked = stands_out ? Method::sensor : Method::off;
    const Method chosen = compensation == Method::automatic ? picked : compensation;
    if (chosen != joints_[j].method) started_ = false;
    joints_[j].method = chosen;
    joints_[j].rotor.prepare(model.drive(j), tuning[j], period);
  }
}

const Vector& FrictionCompensation::update(const Measurement& m) {
  require_prepared(torque_, m.measured_position);
  for (int j = 0; j < torque_.size(); ++j) {
    auto& [chosen, rotor] = joints_[j];
    if (chosen == Method::off) {
      torque_[j] = 0;
    } else if (chosen == Method::sensor) {
      started_ ? rotor.update(m, j) : rotor.reset(m, j);
      torque_[j] += (started_ ? smoothing_ : 1) * (share_ * rotor.lost_torque() - torque_[j]);
    } else {
      const Vector& velocity = chosen == Method::model ? m.measured_velocity : m.target_velocity;
      const double load = m.model->gravity(m.measured_position)[j];
      torque_[j] = share_ * model_friction(m.model->drive(j), velocity[j], load);
    }
  }
  started_ = true;
  return torque_;
}

}  // namespace drivetwin
