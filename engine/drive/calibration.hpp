#pragma once

#include "drivetwin/engine/drive/block.hpp"

namespace drivetwin {

/// Finds the encoder's zero: d current on a forced angle drags the rotor three electrical turns
/// forth and back. Friction delays it equally both ways, so the mean difference between encoder
/// and forced angle is the error of the zero. The torque sensor tells what a load adds.
class Calibration {
 public:
  /// `inertia` is that of rotor and link together, at the joint.
  void begin(Block& b, int lane, double inertia);
  /// Once a slow period, while the lane is calibrating.
  void step(Block& b, int lane);

 private:
  double elapsed_ = 0;
  double cos_sum_ = 0;
  double sin_sum_ = 0;
};

}  // namespace drivetwin
