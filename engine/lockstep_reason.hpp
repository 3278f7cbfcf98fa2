#pragma once

#include <string>

#include "drivetwin/engine/robot.hpp"

namespace drivetwin {

/// Why `auto` can never leave lockstep with this robot; empty if it can. A long step knows inertia,
/// gravity, Coriolis forces, surfaces and pushes, and carries fingers as a rigid load.
std::string find_lockstep_reason(const Robot& robot);

}  // namespace drivetwin
