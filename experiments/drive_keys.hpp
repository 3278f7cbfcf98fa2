#pragma once

// From the many ways to say which joint has which drive, to keys that name each joint.

#include <string>
#include <vector>

#include "drivetwin/engine/robot.hpp"

namespace drivetwin {

/// The JOINT of `drive.JOINT.rest`: one of `joints`, or `*`. Throws InputError for any other.
std::string joint_in(const std::string& key, const std::vector<std::string>& joints);

/// If drives are defined joint by joint, just those joints. Otherwise every drivable joint too.
std::vector<std::string> driven_joints(const Settings& settings, const mjModel& model);

/// Normalises the settings, spells out `*` and the switches of parts, and replaces each drive file
/// by its values, so that they mean the same whenever and wherever they are applied again.
Settings spelled_out(const Settings& settings, const Robot& robot);

/// The same for a whole scenario: `drives` goes, and a joint with no drive gets an automatic one.
Settings with_all_drives(const Settings& settings, const Robot& robot,
                         std::vector<std::string>& notes);

}  // namespace drivetwin
