#pragma once

#include <vector>

#include "drivetwin/core/archive.hpp"
#include "drivetwin/core/mujoco.hpp"
#include "drivetwin/engine/coupling/interactions.hpp"
#include "drivetwin/engine/robot.hpp"

namespace drivetwin {

/// Says how long the robot stays clear of MuJoCo's own constraints: geoms and joint limits.
/// It measures the clearance, and measures again only when the bodies may have used it up.
class Lookout {
 public:
  explicit Lookout(const Robot& robot);

  /// Call at the start of each step, with kinematics and velocities in `d`.
  void measure_speeds(const mjModel& m, const mjData& d, double elapsed);
  /// Whether no constraint of the robot can close within `duration`. May run collision detection.
  bool is_clear(mjModel& m, mjData& d, double duration);
  /// If it is not clear: takes over those constraints as `points`. False if they need lockstep.
  bool adopt(mjModel& m, mjData& d, double duration, std::vector<ConstraintPoint>& points);
  /// After a body has jumped, or time has passed unwatched.
  void forget() { clearance_ = 0; }

  /// The speed of the fastest point of a body, or of any that collides. m/s
  [[nodiscard]] double speed(int body) const { return speeds_[body]; }
  [[nodiscard]] double top_speed() const { return top_speed_; }
  void archive(Archive& a) { a(clearance_, horizon_, top_speed_); }

 private:
  [[nodiscard]] bool limits_are_clear(const mjModel& m, const mjData& d, double duration) const;
  [[nodiscard]] double reach(double duration) const;
  void measure_clearance(mjModel& m, mjData& d, double needed);

  const Robot* robot_;
  std::vector<int> bodies_;    // those that move and collide
  std::vector<double> reach_;  // for each body, from its origin to its farthest geom's far side
  std::vector<double> speeds_;
  double top_speed_ = 0;
  double clearance_ = 0;
  double measured_within_ = 0;  // in this step; zero if `d` holds no contacts of it
  double horizon_ = 0;          // how far the next measurement looks
};

}  // namespace drivetwin
