#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "drivetwin/core/clock.hpp"
#include "drivetwin/core/drive.hpp"
#include "drivetwin/core/mujoco.hpp"
#include "drivetwin/core/parameters.hpp"

namespace drivetwin {

/// Keys that change together, just before a tick.
struct Event {
  Tick tick = 0;
  Settings settings;

  void archive(auto& a) { a(tick, settings); }
};

/// A whole run as data. Paths in it are absolute, or names of bundled files.
struct Scenario {
  std::string source;  // the file, for messages
  Settings settings;
  std::vector<Event> events;  // in order of time
  /// The compiled model. If null, it is loaded from the key `model`.
  SharedModel model;
};

/// A new controller replaces the old one for the whole run, so the old one's timed edits go too.
/// These take them out: of one event, and of all events if `later` names a controller.
void drop_controller_keys(Event& event);
void drop_controller_events(std::vector<Event>& events, const Settings& later);

/// The folder that holds `robots`, `drives` and `scenarios`.
std::filesystem::path bundled_directory();
std::filesystem::path bundled_robot(std::string_view file_name);
/// A name with no folder and no extension is that of a bundled file.
bool looks_like_path(const std::filesystem::path& name);
std::vector<std::string> bundled_scenarios();
std::vector<std::string> bundled_drives();

/// A bundled name, a .toml file, or an MJCF or URDF file, which gets automatic drives.
/// The scenario's keys are checked when an Experiment is made from it.
Scenario load_scenario(std::string_view name_or_path, const Settings& overrides = {});
/// Writes atomically. A model that came from no file is saved beside it, as .mjb.
void save_scenario(const Scenario& scenario, const std::filesystem::path& path);

/// A preset's name or a .toml file.
Drive load_drive(std::string_view name_or_path, const Settings& overrides = {});
void save_drive(const Drive& drive, const std::filesystem::path& path);

/// A value as a user types it: TOML if it parses, and else plain text.
Value parse_value(std::string_view text);

}  // namespace drivetwin
