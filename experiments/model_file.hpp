#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "drivetwin/core/mujoco.hpp"

namespace drivetwin {

/// Compiles an MJCF or URDF file, or reads an .mjb. Throws InputError with MuJoCo's message.
SharedModel load_model(const std::filesystem::path& path);

/// MuJoCo's binary form, which only the same version of MuJoCo reads.
std::string to_binary(const mjModel& model);
SharedModel from_binary(std::string_view bytes);

}  // namespace drivetwin
