#pragma once

#include <vector>

#include "drivetwin/core/mujoco.hpp"
#include "drivetwin/engine/coupling/interactions.hpp"
#include "drivetwin/engine/robot.hpp"

namespace drivetwin {

/// Not a contact among loose objects, or between the fingers of one hand.
bool loads_drives(const Robot& robot, const mjContact& contact);

/// Takes over from MuJoCo the robot's joint limits and contacts that could close within a step.
/// `d` must hold the contacts found with gaps of at least `reach`; `turn` is the same for joints.
///
/// Returns false if one of them is beyond what a tick can follow, and so needs lockstep: an impact,
/// a contact that chatters, contact with a moving body or by a finger, shapes whose contact points
/// jump about, and the rarer contact options.
bool adopt_constraints(const Robot& robot, mjModel& m, mjData& d, double reach, double turn,
                       std::vector<ConstraintPoint>& points);

}  // namespace drivetwin
