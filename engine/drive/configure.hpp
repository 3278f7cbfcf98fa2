#pragma once

#include "drivetwin/core/drive.hpp"
#include "drivetwin/engine/drive/block.hpp"

namespace drivetwin {

/// What a drive needs to know of where it is fitted.
struct Fitting {
  int seed = 0;
  int joint = 0;
  double least_link_inertia = 0;  // kg m2: a low estimate of what the gear shakes, over all poses
};

/// The drive as its firmware and the controllers know it: a change of the hardware in mid-run
/// goes unnoticed, and a change of a setting does not.
Drive known_drive(const Drive& now, const Drive& at_start);

/// Derives one lane's constants from the parameters. Leaves its state alone.
void configure_lane(Block& b, int lane, const Drive& now, const Drive& at_start,
                    const Fitting& fitting);

/// Call after the block's lanes are configured.
void find_needs(Block& b);

}  // namespace drivetwin
