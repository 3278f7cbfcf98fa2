#pragma once

#include <algorithm>

#include "drivetwin/core/clock.hpp"
#include "drivetwin/engine/drive/lanes.hpp"

namespace drivetwin {

/// A source behind a resistance, a capacitor and a brake chopper, shared by some drives.
struct Bus {
  double source_voltage = 0;
  double source_gain = 0;    // A/V: 1 / (R + h / C), for a backward Euler step
  double least_current = 0;  // zero, unless the source takes current back
  double capacitance = 0;
  double volts_per_amp = 0;  // h / C
  double brake_voltage = 0;
  double brake_conductance = 0;

  double voltage = 0;
  // Power summed over ticks. W ticks
  double supplied = 0;
  double source_loss = 0;
  double brake_loss = 0;

  DRIVETWIN_INLINE void step(double load_current) {
    constexpr double kLowestVoltage = 0.05;  // about where the inverter's diodes would clamp it
    const double unfed = voltage - load_current * volts_per_amp;
    const double source_current = std::max((source_voltage - unfed) * source_gain, least_current);
    double next = unfed + source_current * volts_per_amp;
    if (next > brake_voltage) {
      const double brake_current =
          std::min((next - brake_voltage) / volts_per_amp, brake_voltage * brake_conductance);
      next -= brake_current * volts_per_amp;
      brake_loss += brake_current * (voltage + next) / 2;
    }
    supplied += source_voltage * source_current;
    source_loss += (source_voltage - (voltage + next) / 2) * source_current;
    voltage = std::max(next, kLowestVoltage);
  }
};

}  // namespace drivetwin
