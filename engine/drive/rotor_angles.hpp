#pragma once

#include "drivetwin/engine/drive/block.hpp"

namespace drivetwin {

/// All that repeats with the rotor's angle.
struct RotorAngles {
  Rotation gear_error, electrical, cogging;
};

DRIVETWIN_INLINE RotorAngles rotor_angles(const Block& b) {
  return {rotation_of_turns(b.rotor.angle * b.gear.error_periods),
          rotation_of_turns(b.rotor.angle * b.motor.commutation),
          rotation_of_turns(b.rotor.angle * b.motor.cogging_periods)};
}

}  // namespace drivetwin
