#pragma once

#include "drivetwin/controllers/parts/disturbance_observer.hpp"
#include "drivetwin/core/command.hpp"

namespace drivetwin {

/// Detects an outside torque beyond a threshold, and from then on stands in for the control law.
/// The alarm holds until the guard is switched off or the controller is assigned anew.
class CollisionGuard {
 public:
  enum class Reaction { stop, limp, retreat, none };

  CollisionGuard();

  bool enabled = false;
  Reaction reaction = Reaction::stop;
  List threshold;
  double retreat_distance = 0.1;
  double retreat_time = 0.4;
  DisturbanceObserver observer;

  void declare(Parameters& p);
  void prepare(const RobotModel& model, const Tuning& tuning, double period);
  void reset();
  void watch(const Measurement& m);
  /// Adds the reaction's spring and damper.
  void react(const Measurement& m, Command& command) const;
  void archive(Archive& a) { a(observer, watched_, detected_, time_, position_, retreat_); }

  [[nodiscard]] bool detected() const { return detected_; }
  [[nodiscard]] bool reacting() const { return detected_ && reaction != Reaction::none; }
  [[nodiscard]] const Vector& stiffness() const { return stiffness_; }

 private:
  Vector threshold_;
  Vector stiffness_;
  Vector damping_;
  Vector mobility_;

  double watched_ = 0;  // s
  bool detected_ = false;
  double time_ = 0;
  Vector position_;
  Vector retreat_;  // a direction, whose largest entry is one
};

}  // namespace drivetwin
