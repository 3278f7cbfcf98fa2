#pragma once

#include "drivetwin/core/clock.hpp"
#include "drivetwin/core/linear_algebra.hpp"

namespace drivetwin {

/// True values after each of a few consecutive ticks: one column a tick, `count` columns in use.
struct TickTrace {
  Tick first_tick = 0;
  int count = 0;
  // The target moves on at its velocity between control periods.
  Vector first_target;
  Vector target_step;       // in a tick
  bool has_forces = false;  // or else they are all zero
  // Rows come in fours, so that recording is a single store: the joints and some spare ones, or
  // x, y, z and a zero.
  Matrix link_position;
  Eigen::Matrix4Xd tip_position;
  Eigen::Matrix4Xd contact_force;
  Eigen::Matrix4Xd push_force;
};

/// Sees every tick of a run without storing it: how metrics stay independent of the log rate.
class TickObserver {
 public:
  virtual ~TickObserver() = default;
  virtual void observe(const TickTrace& trace) = 0;
};

}  // namespace drivetwin
