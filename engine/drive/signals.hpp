#pragma once

// The values that can be logged, named as their channels; channels.cpp describes them.

#include "drivetwin/engine/drive/lanes.hpp"

namespace drivetwin {

/// Those that change every tick. Velocities are means over the tick that has just passed.
struct TickSignals {
  Lanes link_position, link_velocity, rotor_velocity;
  Lanes gear_twist, gear_torque, motor_torque, torque_command, push_torque;
  Lanes current_d, current_q, current_q_ref, current_a, current_b, current_c;
  Lanes voltage_d, voltage_q, bus_voltage, bus_current;
  Lanes measured_position, measured_velocity;
};

/// Those that change with the firmware's slow loop or with the controller, or rarely matter.
struct SlowSignals {
  Lanes winding_temperature, housing_temperature, voltage_headroom, current_d_ref, flux_estimate;
  Lanes current_ripple, status;
  Lanes measured_torque, measured_link_position, applied_torque;
  Lanes target_position, target_velocity, stiffness_demand, disturbance_estimate, collision;
};

/// Vectors in the world frame.
struct SceneSignals {
  Lanes tip_position, push_force, contact_force, contact_force_norm;
};

/// Raises each field of `peaks` to the magnitude of that field of `now`.
template <class Signals>
DRIVETWIN_INLINE void track_peaks(Signals& peaks, const Signals& now) {
  constexpr int kFields = sizeof(Signals) / sizeof(Lanes);
  auto* peak = reinterpret_cast<Lanes*>(&peaks);
  const auto* value = reinterpret_cast<const Lanes*>(&now);
#pragma GCC unroll 32
  for (int i = 0; i < kFields; ++i) peak[i] = max(abs(value[i]), peak[i]);
}

}  // namespace drivetwin
