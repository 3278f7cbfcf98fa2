#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace drivetwin {

/// What a drive reports. Limits come and go; faults, from `watchdog` on, latch until cleared.
enum class Status {
  torque_limit,
  current_limit,
  voltage_limit,
  thermal_derating,
  calibrating,
  watchdog,
  emergency_stop,
  over_current,
  over_speed,
  under_voltage,
  over_voltage,
  over_temperature,
  encoder_loss,
  gear_overload,
};

inline constexpr std::array<std::string_view, 14> kStatusNames{
    "torque_limit", "current_limit",    "voltage_limit", "thermal_derating", "calibrating",
    "watchdog",     "emergency_stop",   "over_current",  "over_speed",       "under_voltage",
    "over_voltage", "over_temperature", "encoder_loss",  "gear_overload"};

constexpr std::uint32_t bit(Status status) { return 1U << static_cast<unsigned>(status); }
inline constexpr std::uint32_t kFaults = ~(bit(Status::watchdog) - 1);
constexpr bool is_fault(Status status) { return status >= Status::watchdog; }

}  // namespace drivetwin
