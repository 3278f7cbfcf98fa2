#include "drivetwin/controllers/control_law.hpp"

namespace drivetwin {

void ControlLaw::declare(Parameters& p) {
  declare_law(p);
  p.flag("gravity", &gravity, "Feed the model's gravity torque forward");
  p.flag("inverse_dynamics", &inverse_dynamics,
         "Feed the model's inertial and Coriolis torque for the target's motion forward");
  response.declare(p);
  p.section("observer", observer);
  p.section("friction", friction);
  p.section("torque_feedback", torque_feedback);
  p.section("notch", notch);
  p.section("backlash", backlash);
  p.section("collision", collision);
}

void ControlLaw::prepare(RobotModel& model, double period) {
  tuning_ = tune(model);
  notch.prepare(tuning_, period);
  if (notch.enabled) {
    tuning_ =
        tune(model, [&](int joint, double speed) { return notch.response(joint, speed, period); });
  }
  dynamics_.prepare(model, period);
  observer.prepare(model, tuning_, period);
  friction.prepare(model, tuning_, period);
  torque_feedback.prepare(tuning_, period);
  backlash.prepare(model, period);
  collision.prepare(model, tuning_, period);
  if (!observer.enabled) observer.reset();
  if (!compensates_friction()) friction.reset();
  shifted_ = Measurement(model.joint_count());
  prepare_law(model, period);
}

// An observer on the currents cancels friction along with everything else.
bool ControlLaw::compensates_friction() const {
  const bool covered = observer.enabled && observer.source == DisturbanceObserver::Source::current;
  return friction.compensation != FrictionCompensation::Method::off &&
         (!covered || collision.reacting());
}

// The observer reports only what the model's gravity leaves, so it needs that fed forward.
bool ControlLaw::carries_weight() const {
  return gravity || observer.enabled || collision.reacting();
}

bool ControlLaw::corrects_torque(int joint) const {
  return observer.enabled || friction.uses_sensor(joint);
}

void ControlLaw::reset(const Measurement& m) {
  dynamics_.restart();
  observer.reset();
  friction.reset();
  torque_feedback.reset();
  notch.reset();
  backlash.reset();
  collision.reset();
  Vector holding = m.applied_torque;
  for (int j = 0; j < holding.size(); ++j) {
    if (friction.uses_sensor(j)) holding[j] = m.measured_torque[j];
  }
  if (gravity) holding -= m.model->gravity(m.measured_position);
  if (observer.enabled) holding.setZero();
  reset_law(m, holding);
}

const Measurement& ControlLaw::take_up_play(const Measurement& m) {
  shifted_ = m;
  backlash.apply(shifted_);
  return shifted_;
}

void ControlLaw::feed_motion_forward(const Measurement& m, Command& command) {
  dynamics_.update(*m.model, m.measured_position, m.target_velocity);
  command.torque += dynamics_.link_inertia.lazyProduct(m.target_acceleration) +
                    m.model->rotor_inertia().cwiseProduct(m.target_acceleration) +
                    dynamics_.velocity_torque;
}

void ControlLaw::update(const Measurement& m, Command& command) {
  const Measurement& aimed = backlash.enabled ? take_up_play(m) : m;
  aim_law(aimed);
  if (collision.enabled) collision.watch(m);
  if (carries_weight()) command.torque = m.model->gravity(m.measured_position);
  if (observer.enabled) observer.update(m);
  if (collision.reacting()) {
    collision.react(m, command);
  } else {
    if (inverse_dynamics) feed_motion_forward(m, command);
    update_law(aimed, command);
    if (observer.enabled) command.torque -= observer.total();
  }
  if (torque_feedback.enabled) torque_feedback.apply(m, command);
  if (compensates_friction()) command.torque += friction.update(m);
  if (notch.enabled) notch.apply(m, command);
}

void ControlLaw::report(ControllerReport& report) const {
  report.collision = collision.detected();
  if (observer.enabled) {
    report.disturbance_estimate = observer.estimate();
  } else if (collision.enabled) {
    report.disturbance_estimate = collision.observer.estimate();
  } else {
    report.disturbance_estimate.setZero();
  }
  report.tip_stiffness.setZero();
  report_law(report);
  if (collision.reacting()) {
    report.stiffness_demand = collision.stiffness();
    report.tip_stiffness.setZero();
  }
}

void ControlLaw::archive(Archive& a) {
  a(dynamics_, observer, friction, torque_feedback, notch, backlash, collision);
  archive_law(a);
}

}  // namespace drivetwin
