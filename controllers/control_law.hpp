#pragma once

#include "drivetwin/controllers/cloneable.hpp"
#include "drivetwin/controllers/parts/backlash_compensation.hpp"
#include "drivetwin/controllers/parts/collision_guard.hpp"
#include "drivetwin/controllers/parts/disturbance_observer.hpp"
#include "drivetwin/controllers/parts/friction_compensation.hpp"
#include "drivetwin/controllers/parts/resonance.hpp"
#include "drivetwin/controllers/parts/switchable.hpp"
#include "drivetwin/controllers/tuning.hpp"
#include "drivetwin/core/controller.hpp"

namespace drivetwin {

/// A law of its own, with the parts that attach to any law around it:
///   backlash -> feed-forward + law or collision reaction -> torque feedback
///   -> disturbance or friction cancelled -> notch
class ControlLaw : public Controller {
 public:
  Response response;
  bool gravity = true;
  bool inverse_dynamics = false;
  Switchable<DisturbanceObserver> observer;
  FrictionCompensation friction;
  TorqueFeedback torque_feedback;
  Notch notch;
  BacklashCompensation backlash;
  CollisionGuard collision;

  void declare(Parameters& p) final;
  void prepare(RobotModel& model, double period) final;
  void reset(const Measurement& m) final;
  void update(const Measurement& m, Command& command) final;
  void report(ControllerReport& report) const final;
  void archive(Archive& a) final;

 protected:
  ControlLaw() { friction.compensation = FrictionCompensation::Method::off; }

  virtual void declare_law(Parameters& p) = 0;
  virtual void prepare_law(RobotModel& model, double period) = 0;
  /// `holding` is the torque that holds the robot beyond what the parts will give.
  virtual void reset_law(const Measurement& /*m*/, const Vector& /*holding*/) {}
  /// For work on the model at the target, before all other work shares it at the measured pose.
  virtual void aim_law(const Measurement& /*m*/) {}
  /// `command` arrives with the feed-forward torque in it.
  virtual void update_law(const Measurement& m, Command& command) = 0;
  virtual void report_law(ControllerReport& report) const = 0;
  virtual void archive_law(Archive& a) = 0;

  [[nodiscard]] const Tuning& tuning() const { return tuning_; }
  /// Whether an observer already makes up for an error in that joint's torque constant.
  [[nodiscard]] bool corrects_torque(int joint) const;

 private:
  [[nodiscard]] bool compensates_friction() const;
  [[nodiscard]] bool carries_weight() const;
  const Measurement& take_up_play(const Measurement& m);
  void feed_motion_forward(const Measurement& m, Command& command);

  Tuning tuning_;
  SlowDynamics dynamics_;
  Measurement shifted_;
};

}  // namespace drivetwin
