#pragma once

#include "drivetwin/engine/coupling/mechanism.hpp"
#include "drivetwin/engine/drive/drives.hpp"
#include "drivetwin/engine/tick_observer.hpp"

namespace drivetwin {

/// A current, speed or temperature beyond this has diverged.
inline constexpr double kLargestSignal = 1e9;

/// Ticks that pass no step's end, slow tick or control tick, except at their own end.
struct TickSpan {
  Tick first = 0;
  Tick end = 0;
  bool ends_at_control_tick = false;
  TickTrace* trace = nullptr;
};

/// Runs them with the best instruction set of this processor. False if a value is no longer finite.
bool run_ticks(Drives& drives, Mechanism& mechanism, const TickSpan& span);

}  // namespace drivetwin
