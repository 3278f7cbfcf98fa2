#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "drivetwin/experiments/scenario.hpp"

namespace drivetwin {

/// The version of scenario and drive files that this library writes, and the newest that it reads.
inline constexpr int kFileFormat = 1;

/// A scenario or drive file, flattened to dotted keys.
struct TomlFile {
  Settings settings;
  std::vector<Event> events;
};

/// Checks and removes the key `format`. Throws InputError with the file's name and the line.
TomlFile read_toml(const std::filesystem::path& path);
std::string to_toml(const TomlFile& file);

}  // namespace drivetwin
