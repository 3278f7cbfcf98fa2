#pragma once

#include "drivetwin/core/archive.hpp"
#include "drivetwin/core/linear_algebra.hpp"

namespace drivetwin {

struct Measurement;

/// What a joint drive accepts, one entry a joint. Each tick the drive evaluates
///   torque + stiffness (position - measured) + damping (velocity - measured velocity)
/// and moves `position` on at `velocity` until the next command arrives.
struct Command {
  explicit Command(int joints = 0);

  /// Zero torque and gains, with the optional fields unset.
  void clear();
  /// The law above for one joint, before any limit.
  [[nodiscard]] double torque_at(const Measurement& m, int joint) const;
  void archive(Archive& a) {
    a(position, velocity, stiffness, damping, torque, current_d, voltage, voltage_d);
  }

  Vector position;   // rad
  Vector velocity;   // rad/s
  Vector stiffness;  // Nm/rad
  Vector damping;    // Nms/rad
  Vector torque;     // Nm

  // Optional: NaN is unset.
  Vector current_d;  // A, in place of the firmware's choice
  Vector voltage;    // V on the q axis or a DC motor's terminals; bypasses the law and its limits
  Vector voltage_d;  // V, with `voltage`
};

}  // namespace drivetwin
