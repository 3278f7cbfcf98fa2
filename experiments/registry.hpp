#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "drivetwin/core/controller.hpp"
#include "drivetwin/core/trajectory.hpp"

namespace drivetwin {

/// Built-in controllers and trajectories by the name that files use, with default parameters.
/// An unknown name throws InputError.
std::unique_ptr<Controller> make_controller(std::string_view kind);
std::unique_ptr<Trajectory> make_trajectory(std::string_view kind);
std::vector<std::string> controller_kinds();
std::vector<std::string> trajectory_kinds();

}  // namespace drivetwin
