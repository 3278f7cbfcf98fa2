#pragma once

#include <mujoco/mujoco.h>

#include <filesystem>
#include <string>
#include <string_view>

namespace drivetwin {

bool is_urdf(std::string_view xml);

/// The URDF with compiler settings that keep its visuals and fixed links, on the same lines.
/// Throws InputError for a xacro file.
std::string with_compiler_settings(std::string urdf);

/// Does what MuJoCo's parser leaves undone: finds the meshes and couples the mimic joints.
void complete_urdf(mjSpec& spec, std::string_view urdf, const std::filesystem::path& folder);

}  // namespace drivetwin
