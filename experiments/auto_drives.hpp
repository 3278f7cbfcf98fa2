#pragma once

#include <string>
#include <vector>

#include "drivetwin/engine/robot.hpp"

namespace drivetwin {

/// A preset for one joint, and the reason for it in words.
struct DriveChoice {
  std::string preset;
  std::string reason;
  bool dwarfs_load = false;  // its friction is more than the weight that it carries
};

/// For each driven joint, the smallest harmonic preset that gives its torque limit or, where the
/// model has none, carries its weight in any pose.
std::vector<DriveChoice> choose_drives(const Robot& robot, double payload);

}  // namespace drivetwin
