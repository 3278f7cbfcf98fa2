#pragma once

#include "drivetwin/engine/robot.hpp"

namespace drivetwin {

/// Chooses the robot's start pose and controls, and switches off contact between parts that
/// overlap by design. `model` is the one that `robot.model` points to.
void choose_start(mjModel& model, Robot& robot);

}  // namespace drivetwin
