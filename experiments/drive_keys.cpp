#include "drivetwin/experiments/drive_keys.hpp"

#include <algorithm>

#include "drivetwin/experiments/auto_drives.hpp"
#include "drivetwin/experiments/controller_parts.hpp"
#include "drivetwin/experiments/keys.hpp"
#include "drivetwin/experiments/scenario.hpp"

namespace drivetwin {
namespace {

/// A preset or a motor defines a drive. Other keys only edit one.
bool defines_drive(const Settings& settings, const std::string& joint) {
  const std::string prefix = "drive." + joint + ".";
  return std::ranges::any_of(settings, [&](const auto& setting) {
    return setting.first == prefix + "preset" || setting.first == prefix + "motor.flux_linkage";
  });
}

void add_preset(Settings& settings, const std::string& prefix, const std::string& preset) {
  std::erase_if(settings, [&](const auto& earlier) { return earlier.first.starts_with(prefix); });
  const bool is_file = looks_like_path(preset);
  settings.emplace_back(prefix + "preset", is_file ? "" : preset);
  if (!is_file) return;
  Drive drive = load_drive(preset);
  std::ranges::move(Parameters(drive, prefix).settings(), std::back_inserter(settings));
}

}  // namespace

std::string joint_in(const std::string& key, const std::vector<std::string>& joints) {
  // A joint's name may hold dots, so the longest match counts.
  std::string found;
  for (const std::string& joint : joints) {
    if (joint.size() > found.size() && key.starts_with("drive." + joint + ".")) found = joint;
  }
  if (found.empty() && name_in(key) != "*") throw_unknown("joint", name_in(key), joints);
  return found.empty() ? "*" : found;
}

std::vector<std::string> driven_joints(const Settings& settings, const mjModel& model) {
  std::vector<std::string> joints;
  for (int joint = 0; joint < model.njnt; ++joint) joints.push_back(joint_name(model, joint));
  std::vector<std::string> driven;
  for (const auto& setting : settings) {
    if (!setting.first.starts_with("drive.")) continue;
    const std::string joint = joint_in(setting.first, joints);
    if (joint != "*" && std::ranges::count(driven, joint) == 0) driven.push_back(joint);
  }
  const auto defined = [&](const std::string& joint) { return defines_drive(settings, joint); };
  if (find_value(settings, "drives") != nullptr || defined("*") ||
      std::ranges::none_of(driven, defined)) {
    for (const int joint : drivable_joints(model)) driven.push_back(joints[joint]);
  }
  return driven;
}

Settings spelled_out(const Settings& settings, const Robot& robot) {
  Settings plain;
  for (auto& [key, value] : normalised(settings)) {
    if (!key.starts_with("drive.")) {
      plain.emplace_back(std::move(key), std::move(value));
      continue;
    }
    const std::string named = joint_in(key, robot.joint_names);
    const std::string rest = key.substr(std::string_view("drive..").size() + named.size());
    for (const std::string& joint : named == "*" ? robot.joint_names : std::vector{named}) {
      const std::string prefix = "drive." + joint + ".";
      if (rest == "preset") {
        add_preset(plain, prefix, text_of(key, value));
      } else {
        plain.emplace_back(prefix + rest, value);
      }
    }
  }
  switch_on_named_parts(plain);
  return plain;
}

Settings with_all_drives(const Settings& settings, const Robot& robot,
                         std::vector<std::string>& notes) {
  const Value* given = find_value(settings, "drives");
  const bool automatic = given == nullptr || *given == Value() || *given == Value("auto");
  Settings complete;
  if (!automatic) complete.emplace_back("drive.*.preset", text_of("drives", *given));
  std::vector<DriveChoice> choices;
  for (int j = 0; automatic && j < robot.joint_count(); ++j) {
    const std::string& joint = robot.joint_names[j];
    const auto has = [&](const char* rest) {
      return find_value(settings, "drive." + joint + rest) != nullptr ||
             find_value(settings, std::string("drive.*") + rest) != nullptr;
    };
    if (has(".preset") || (given == nullptr && has(".motor.flux_linkage"))) continue;
    if (choices.empty()) {
      const Value* payload = find_value(settings, "payload");
      const double* mass = payload != nullptr ? std::get_if<double>(payload) : nullptr;
      choices = choose_drives(robot, mass != nullptr ? *mass : 0);
    }
    complete.emplace_back("drive." + joint + ".preset", choices[j].preset);
    notes.push_back(fmt::format("{} gets {}: {}.", joint, choices[j].preset, choices[j].reason));
  }
  if (!choices.empty() && std::ranges::all_of(choices, &DriveChoice::dwarfs_load)) {
    notes.emplace_back(
        "These drives are too large for so light a robot: their friction alone would hold it up. "
        "For its real behaviour, describe its own servos with Drive.from_datasheet.");
  }
  std::ranges::copy_if(settings, std::back_inserter(complete),
                       [](const auto& setting) { return setting.first != "drives"; });
  Settings plain;
  overlay(plain, spelled_out(complete, robot));
  return plain;
}

}  // namespace drivetwin
