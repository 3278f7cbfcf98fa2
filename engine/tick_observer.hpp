#pragma once

#include <array>
#include <vector>

#include "drivetwin/core/clock.hpp"
#include "drivetwin/core/linear_algebra.hpp"
#include "drivetwin/engine/drive/lanes.hpp"

namespace drivetwin {

/// True values after each of `count` consecutive ticks.
struct TickTrace {
  static constexpr int kMostTicks = 20;
  using Series = std::array<Lanes, kMostTicks>;

  Tick first_tick = 0;
  int count = 0;
  // The target moves on at its velocity between control periods.
  Vector first_target;
  Vector target_step;                 // in a tick
  std::vector<Series> link_position;  // for each block of joints
  Series tip_position, contact_force, push_force;
  bool has_forces = false;  // or else they are all zero
};

/// Sees every tick of a run without storing it: how metrics stay independent of the log rate.
class TickObserver {
 public:
  virtual ~TickObserver() = default;
  virtual void observe(const TickTrace& trace) = 0;
};

}  // namespace drivetwin
