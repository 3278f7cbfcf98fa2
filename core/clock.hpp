#pragma once

#include <cmath>
#include <cstdint>

namespace drivetwin {

/// Time is a count of drive ticks, so that it never drifts.
using Tick = std::int64_t;

inline constexpr int kTickRate = 20000;                 // Hz
inline constexpr double kTickPeriod = 1.0 / kTickRate;  // s
inline constexpr double kLongestTime = 1e8;             // s, about three years

inline Tick to_ticks(double seconds) { return std::llround(seconds * kTickRate); }
inline double to_seconds(Tick ticks) { return static_cast<double>(ticks) / kTickRate; }

}  // namespace drivetwin
