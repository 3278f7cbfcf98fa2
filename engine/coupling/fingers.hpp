#pragma once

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

  /// Call at the start of each step, with the velocities in `d`.
  void watch(const mjModel& m, const mjData& d, Tick tick);
  /// When something is about to move them.
  void disturb(Tick tick) { last_moved_ = tick; }
  [[nodiscard]] bool are_still(Tick tick) const;

  /// `mj_makeM`, with the fingers locked.
  void make_locked_inertia(mjModel& m, mjData& d);
  /// MuJoCo's position and velocity stages at the end of a long step. The joints that carry the
  /// fingers get an inertia that nothing can move, and the force that repeats their acceleration.
  void forward_with_given_arm(mjModel& m, mjData& d);
  /// After that step: notes the momentum that the fingers gained, which the arm has not felt.
  void note_recoil(const mjModel& m, const mjData& d);
  /// In a lockstep tick: adds that momentum, once, to the applied forces.
  void apply_recoil(mjData& d);

  void archive(Archive& a) { a(last_moved_, start_velocity_, recoil_); }

 private:
  void run_with_immovable(std::span<const int> dofs, void (*stage)(const mjModel*, mjData*),
                          mjModel& m, mjData& d);

  std::vector<int> dofs_;
  std::vector<int> arm_dofs_;  // those that carry them
  Tick last_moved_ = 0;
  Vector start_velocity_, recoil_;
  Vector scratch_;
};

}  // namespace drivetwin
