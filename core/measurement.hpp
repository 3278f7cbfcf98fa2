#pragma once

#include <cstdint>
#include <vector>

#include "drivetwin/core/archive.hpp"
#include "drivetwin/core/linear_algebra.hpp"

namespace drivetwin {

class RobotModel;

/// All that a controller knows: quantised, noisy and late. One entry a joint, on the link side.
struct Measurement {
  explicit Measurement(int joints = 0);
  /// All but the model.
  void archive(Archive& a);

  double time = 0;    // s
  double period = 0;  // s, between calls

  /// From the motor encoder through the ratio, homed to the link's angle at the start. rad
  Vector measured_position;
  Vector measured_velocity;       // rad/s, the drive's estimate from the motor encoder
  Vector measured_link_position;  // rad, from the link encoder
  Vector measured_torque;         // Nm, from the torque sensor between gear and link
  Vector applied_torque;          // Nm, the drive's estimate from its measured currents
  Vector3 measured_force;         // N, outside force on the tip's body, from the wrist sensor

  /// The drive's own dq readings: currents now, and means over the last period. A, V
  Vector measured_current_d;
  Vector measured_current_q;
  Vector mean_current_d;
  Vector mean_current_q;
  Vector mean_voltage_d;
  Vector mean_voltage_q;
  std::vector<std::uint32_t> status;  // bits of `Status`

  Vector target_position;
  Vector target_velocity;
  Vector target_acceleration;

  RobotModel* model = nullptr;  // the controller's belief; never the plant's own model
};

}  // namespace drivetwin
