#pragma once

#include <string>

#include "drivetwin/engine/robot.hpp"

namespace drivetwin {

/// Why `auto` can never leave lockstep with this robot; empty if it can. A long step knows inertia,
/// gravity, Coriolis forces, surfaces and pushes, and carries fingers as a rigid load.
std::string find_lockstep_reason(const Robot& robot);

/// Whether long steps may carry the fingers, with the masses of `m`, which may include a payload.
bool fingers_are_light(const Robot& robot, const mjModel& m);

}  // namespace drivetwin
