#include "drivetwin/controllers/parts/collision_guard.hpp"

#include <cmath>

#include "drivetwin/controllers/trajectories/spline.hpp"

namespace drivetwin {

CollisionGuard::CollisionGuard() {
  observer.bandwidth = 80;  // rad/s; below the ripple that transmission error makes at speed
  observer.source = DisturbanceObserver::Source::torque_sensor;
}

void CollisionGuard::declare(Parameters& p) {
  p.flag("enabled", &enabled, "Watch for collisions; switching it off clears the alarm");
  p.choice("reaction", &reaction, {"stop", "limp", "retreat", "none"},
           "Hold the pose, only carry the weight, back away from the force, or only report");
  p.number("threshold", &threshold, "Nm", kGains,
           "The outside torque that counts; if unset, a tenth of the torque limit, plus the dry "
           "friction when the source is the current");
  p.number("retreat_distance", &retreat_distance, "rad", {0, 10},
           "Of the joint that moves farthest");
  p.number("retreat_time", &retreat_time, "s", {0.01, 100}, "How long the retreat takes");
  observer.declare(p);
}

void CollisionGuard::prepare(const RobotModel& model, const Tuning& tuning, double period) {
  const int count = model.joint_count();
  if (!enabled) reset();
  observer.prepare(model, tuning, period);
  keep_sized(count, threshold_, stiffness_, damping_, mobility_, position_, retreat_);
  const bool sensorless = observer.source == DisturbanceObserver::Source::current;
  for (int j = 0; j < count; ++j) {
    const JointTuning& joint = tuning[j];
    const bool limp = reaction == Reaction::limp;
    threshold_[j] = 0.1 * model.drive(j).limits.torque + (sensorless ? joint.dry_friction : 0);
    stiffness_[j] = limp ? 0 : joint.firm_stiffness();
    damping_[j] = joint.damping_for(limp ? joint.soft_stiffness() : stiffness_[j], limp ? 0.5 : 1);
    mobility_[j] = 1 / joint.inertia;
  }
  threshold_ = spread("collision.threshold", threshold, threshold_);
}

void CollisionGuard::reset() {
  observer.reset();
  watched_ = 0;
  detected_ = false;
}

void CollisionGuard::watch(const Measurement& m) {
  const Vector& outside = observer.update(m);
  watched_ += m.period;
  // An observer that starts in mid-motion takes the inertial torque for a push at first.
  if (detected_ || watched_ < 4 * observer.lag(0)) return;
  if ((outside.array().abs() <= threshold_.array()).all()) return;
  detected_ = true;
  time_ = m.time;
  position_ = m.measured_position;
  retreat_ = outside.cwiseProduct(mobility_);
  retreat_ /= retreat_.cwiseAbs().maxCoeff();
}

void CollisionGuard::react(const Measurement& m, Command& command) const {
  const Progress progress = minimum_jerk_progress(m.time - time_, retreat_time);
  const double distance = reaction == Reaction::retreat ? retreat_distance : 0;
  command.position = position_ + distance * progress.share * retreat_;
  command.velocity = distance * progress.rate * retreat_;
  command.stiffness = stiffness_;
  command.damping = damping_;
}

}  // namespace drivetwin
