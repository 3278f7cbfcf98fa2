#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "drivetwin/core/archive.hpp"
#include "drivetwin/core/clock.hpp"
#include "drivetwin/core/linear_algebra.hpp"
#include "drivetwin/engine/robot.hpp"

namespace drivetwin {

/// The undriven joints beyond the drives, such as a gripper's. While they stand still, the ticks
/// carry them as a rigid load, and MuJoCo steps them once a long step, with the arm's motion given.
class Fingers {
 public:
  explicit Fingers(const Robot& robot);

  [[nodiscard]] bool empty() const { return dofs_.empty(); }
  [[nodiscard]] std::span<const int> dofs() const { return dofs_; }

  /// Call after each of MuJoCo's steps, with the velocities from before it. Fingers are still while
  /// they are slow, and their own motion has next to no effect on the driven joints.
  void watch(const mjModel& m, const mjData& d, const Vector& earlier_velocity, Tick tick,
             const Vector& torque_scale);
  /// When something is about to move them.
  void disturb(Tick tick) { last_moved_ = std::max(last_moved_, tick); }
  /// When a control changes.
  void command(Tick tick) { disturb(tick + longest_delay_); }
  [[nodiscard]] bool are_still(Tick tick) const;

  /// At the start of a long step: `mj_makeM`, with the fingers locked.
  void lock(mjModel& m, mjData& d);
  /// MuJoCo's position and velocity stages at the end of a long step. The joints that carry the
  /// fingers get an inertia that nothing can move, and the force that repeats their acceleration.
  void forward_with_given_arm(mjModel& m, mjData& d);
  /// After that step has been watched: the arm has not felt its recoil.
  void owe_recoil() { owes_recoil_ = true; }
  /// In a lockstep tick: adds the recoil that is owed to the applied forces.
  void apply_recoil(mjData& d);

  void archive(Archive& a) { a(last_moved_, start_velocity_, recoil_, owes_recoil_); }

 private:
  void run_with_immovable(std::span<const int> dofs, void (*stage)(const mjModel*, mjData*),
                          mjModel& m, mjData& d);

  std::vector<int> dofs_;
  std::vector<int> driven_dofs_;
  std::vector<int> arm_dofs_;  // the driven ones that carry fingers
  Tick longest_delay_ = 0;     // of an actuator
  double missed_torque_ = 0;
  Tick last_moved_ = 0;
  Vector start_velocity_;  // of the long step
  Vector recoil_;          // the impulse on each dof from the fingers' last change of velocity
  bool owes_recoil_ = false;
  Vector momentum_, scratch_;
};

}  // namespace drivetwin
