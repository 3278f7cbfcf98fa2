#include "drivetwin/experiments/scenario.hpp"

#include <dlfcn.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "drivetwin/core/error.hpp"
#include "drivetwin/experiments/files.hpp"
#include "drivetwin/experiments/keys.hpp"
#include "drivetwin/experiments/list_entries.hpp"
#include "drivetwin/experiments/model_file.hpp"
#include "drivetwin/experiments/toml_file.hpp"

namespace drivetwin {
namespace {

namespace fs = std::filesystem;

/// Scenarios and drives are found, and built on one another, in the same way.
struct FileKind {
  std::string_view name;
  std::string_view folder;
  std::string_view base_key;
};
constexpr FileKind kScenario{"scenario", "scenarios", "base"};
constexpr FileKind kDrive{"drive", "drives", "preset"};

std::vector<std::string> bundled(const FileKind& kind) {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(bundled_directory() / kind.folder)) {
    if (entry.path().extension() == ".toml") names.push_back(entry.path().stem().string());
  }
  std::ranges::sort(names);
  return names;
}

bool is_file(const fs::path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error);
}

std::string extension_of(const fs::path& path) {
  std::string extension = path.extension().string();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char c) { return std::tolower(c); });
  return extension;
}

fs::path locate(const FileKind& kind, std::string_view name, const fs::path& beside) {
  if (!looks_like_path(name)) {
    fs::path path = bundled_directory() / kind.folder / (std::string(name) + ".toml");
    if (!is_file(path)) throw_unknown(kind.name, name, bundled(kind));
    return path;
  }
  const fs::path path = fs::absolute(beside / name);
  if (!is_file(path)) throw InputError("no {} file {}", kind.name, path.string());
  return fs::canonical(path);
}

bool names_a_file(std::string_view key) {
  return key == "model" || key == "drives" ||
         (key.starts_with("drive.") && key.ends_with(".preset"));
}

/// Paths count from the file that gives them. A robot that is not there may be a bundled one.
void anchor_paths(Settings& settings, const fs::path& folder) {
  for (auto& [key, value] : settings) {
    auto* text = std::get_if<std::string>(&value);
    if (text == nullptr || !names_a_file(key) || !looks_like_path(*text)) continue;
    const fs::path path = fs::absolute(folder / *text).lexically_normal();
    const bool is_bundled = key == "model" && !is_file(path) && is_file(bundled_robot(*text));
    if (!is_bundled) *text = path.string();
  }
}

/// The file's own keys come after those of the file that it builds on.
TomlFile read_with_bases(const FileKind& kind, const fs::path& path,
                         std::vector<fs::path> chain = {}) {
  if (std::ranges::count(chain, path) > 0) {
    throw InputError("{} includes itself, through {}", path.string(), chain.back().string());
  }
  chain.push_back(path);
  TomlFile file = read_toml(path);
  anchor_paths(file.settings, path.parent_path());
  for (Event& event : file.events) anchor_paths(event.settings, path.parent_path());
  const auto base_key =
      std::ranges::find(file.settings, kind.base_key, &Settings::value_type::first);
  if (base_key == file.settings.end()) return file;

  fs::path base_path;
  try {
    base_path = locate(kind, text_of(base_key->first, base_key->second), path.parent_path());
  } catch (const InputError& error) {
    throw InputError("{}: {}", path.string(), error.what());
  }
  file.settings.erase(base_key);
  TomlFile base = read_with_bases(kind, base_path, chain);
  overlay(base.settings, file.settings);
  drop_controller_events(base.events, file.settings);
  base.events.insert(base.events.end(), file.events.begin(), file.events.end());
  std::ranges::stable_sort(base.events, {}, &Event::tick);
  return base;
}

/// An effect that a file leaves out is off, but no default could stand in for the motor's figures.
void require_motor(const Settings& settings, Drive::Motor::Kind kind) {
  std::vector<std::string_view> keys{"motor.resistance", "motor.inductance_q", "motor.flux_linkage",
                                     "motor.inertia",    "limits.current",     "limits.torque"};
  if (kind == Drive::Motor::Kind::pmsm)
    keys.insert(keys.end(), {"motor.pole_pairs", "motor.inductance_d"});
  std::erase_if(keys, [&](std::string_view key) { return find_value(settings, key) != nullptr; });
  if (!keys.empty())
    throw InputError("missing {}; give them, or start from a preset", fmt::join(keys, ", "));
}

}  // namespace

void drop_controller_keys(Event& event) {
  std::erase_if(event.settings, [](const auto& setting) {
    return setting.first == "controller" || setting.first.starts_with("controller.");
  });
}

void drop_controller_events(std::vector<Event>& events, const Settings& later) {
  if (find_value(normalised(later), "controller.kind") == nullptr) return;
  std::ranges::for_each(events, drop_controller_keys);
  std::erase_if(events, [](const Event& event) { return event.settings.empty(); });
}

fs::path bundled_directory() {
  static const fs::path directory = [] {
    Dl_info library{};
    dladdr(reinterpret_cast<void*>(&bundled_directory), &library);
    return fs::weakly_canonical(fs::path(library.dli_fname).parent_path() /
                                "../share/drivetwin/models");
  }();
  return directory;
}

fs::path bundled_robot(std::string_view file_name) {
  return bundled_directory() / "robots" / file_name;
}
bool looks_like_path(const fs::path& name) {
  return name.has_extension() || name.has_parent_path();
}
std::vector<std::string> bundled_scenarios() { return bundled(kScenario); }
std::vector<std::string> bundled_drives() { return bundled(kDrive); }

Scenario load_scenario(std::string_view name_or_path, const Settings& overrides) {
  const fs::path path = locate(kScenario, name_or_path, ".");
  Scenario scenario;
  scenario.source = looks_like_path(name_or_path) ? path.string() : name_or_path;
  const std::string extension = extension_of(path);
  if (extension == ".xml" || extension == ".urdf" || extension == ".mjcf" || extension == ".mjb") {
    scenario.settings = {{"model", path.string()}, {"drives", "auto"}};
  } else {
    TomlFile file = read_with_bases(kScenario, path);
    scenario.settings = std::move(file.settings);
    scenario.events = std::move(file.events);
  }
  Settings anchored = overrides;
  anchor_paths(anchored, ".");
  overlay(scenario.settings, anchored);
  drop_controller_events(scenario.events, anchored);
  return scenario;
}

void save_scenario(const Scenario& scenario, const fs::path& path) {
  TomlFile file{scenario.settings, scenario.events};
  const fs::path folder = fs::absolute(path).parent_path().lexically_normal();
  const auto model = std::ranges::find(file.settings, "model", &Settings::value_type::first);
  if (model == file.settings.end() && scenario.model) {
    const fs::path beside = fs::path(path).replace_extension(".mjb");
    write_atomically(beside, to_binary(*scenario.model));
    file.settings.insert(file.settings.begin(), {"model", beside.filename().string()});
  }
  // Files in the scenario's own folder are named relative to it, so that the folder can move.
  for (auto& [key, value] : file.settings) {
    auto* text = std::get_if<std::string>(&value);
    if (text == nullptr || !names_a_file(key) || !fs::path(*text).is_absolute()) continue;
    const fs::path relative = fs::path(*text).lexically_relative(folder);
    if (fs::path(*text).parent_path() == bundled_robot("").parent_path()) {
      *text = fs::path(*text).filename().string();
    } else if (!relative.empty() && *relative.begin() != "..") {
      *text = relative.string();
    }
  }
  write_atomically(path, to_toml(file));
}

Drive load_drive(std::string_view name_or_path, const Settings& overrides) {
  const fs::path path = locate(kDrive, name_or_path, ".");
  const TomlFile file = read_with_bases(kDrive, path);
  Drive drive;
  const Parameters parameters(drive);
  try {
    if (!file.events.empty()) throw InputError("events belong in a scenario, not in a drive");
    for (const auto& [key, value] : file.settings) set_key(parameters, key, value);
    require_motor(file.settings, drive.motor.kind);
    if (overrides.empty()) drive.validate();
  } catch (const InputError& error) {
    throw InputError("{}: {}", path.string(), error.what());
  }
  for (const auto& [key, value] : overrides) set_key(parameters, key, value);
  drive.validate();
  return drive;
}

void save_drive(const Drive& drive, const fs::path& path) {
  Drive copy = drive;
  write_atomically(path, to_toml({Parameters(copy).settings(), {}}));
}

}  // namespace drivetwin
