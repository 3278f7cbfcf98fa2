#pragma once

#include "drivetwin/core/mujoco.hpp"
#include "drivetwin/engine/coupling/interactions.hpp"

namespace drivetwin {

/// Adds rolling friction of loose meshes on surfaces to MuJoCo's applied forces. A patch has no
/// damping of its own against rolling, and its centre is off by a little, so a round mesh would
/// otherwise never come to rest.
void resist_rolling(const mjModel& m, mjData& d, const Interactions& points);

}  // namespace drivetwin
