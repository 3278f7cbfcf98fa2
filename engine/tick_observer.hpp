#pragma once

#include "drivetwin/core/clock.hpp"
#include "drivetwin/core/linear_algebra.hpp"

namespace drivetwin {

/// True values after each of a few consecutive ticks: one column a tick, `count` columns in use.
struct TickTrace {
  Tick first_tick = 0;
  int count = 0;
  Matrix link_position;
  Matrix target_position;  // moved on at the target's velocity between control periods
  // x, y, z and a zero, so that recording one is a single store.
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
