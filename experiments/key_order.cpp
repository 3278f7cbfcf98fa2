// Which keys outrank which.

#include <algorithm>
#include <unordered_set>

#include "drivetwin/experiments/keys.hpp"
#include "drivetwin/experiments/list_entries.hpp"

namespace drivetwin {
namespace {

/// For a key that replaces a whole part: what the keys of that part start with. Else empty.
std::string_view replaced_part(std::string_view key) {
  const bool replaces = key == "controller.kind" || key == "target.kind" ||
                        (key.starts_with("push.") && key.ends_with(".trajectory.kind")) ||
                        (key.starts_with("drive.") && key.ends_with(".preset"));
  return replaces ? key.substr(0, key.rfind('.') + 1) : "";
}

bool is_void_after(std::string_view earlier, std::string_view key) {
  const std::string_view part = key == "drives" ? "drive." : replaced_part(key);
  if (part == "drive.*.") return earlier.starts_with("drive.");
  return !part.empty() && earlier.starts_with(part);
}

}  // namespace

const Value* find_value(const Settings& settings, std::string_view key) {
  const auto found = std::ranges::find(settings, key, &Settings::value_type::first);
  return found == settings.end() ? nullptr : &found->second;
}

std::string name_in(const std::string& key) {
  const std::size_t start = key.find('.') + 1;
  const std::size_t end = key.find('.', start);
  if (end == std::string::npos || end == start) {
    throw InputError("unknown key '{}': it must have the form {}NAME.KEY", key,
                     key.substr(0, start));
  }
  return key.substr(start, end - start);
}

const std::string& text_of(std::string_view key, const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  throw InputError("{} = {}: must be text", key, to_text(value));
}

bool is_action(std::string_view key) {
  return key == "emergency_stop" || key == "clear_faults" || key == "calibrate";
}

Settings normalised(const Settings& settings) {
  Settings plain;
  for (const auto& [key, value] : settings) {
    if (key == "controller" || (key == "target" && std::holds_alternative<std::string>(value))) {
      plain.emplace_back(key + ".kind", value);
    } else if (key == "target") {
      plain.emplace_back("target.kind", "hold");
      plain.emplace_back("target.position", value);
    } else {
      plain.emplace_back(key, value);
    }
  }
  const auto rank = [](const auto& setting) {
    const std::string_view part = replaced_part(setting.first);
    if (part.empty()) return 2;
    return part == "drive.*." ? 0 : 1;
  };
  std::ranges::stable_sort(plain, {}, rank);
  return plain;
}

void overlay(Settings& settings, const Settings& later) {
  const Settings added = normalised(later);
  settings = normalised(settings);
  std::unordered_set<std::string_view> keys;
  for (const auto& setting : added) keys.insert(setting.first);
  for (const auto& setting : added) {
    if (setting.first != "drives" && replaced_part(setting.first).empty()) continue;
    std::erase_if(settings,
                  [&](const auto& earlier) { return is_void_after(earlier.first, setting.first); });
  }
  std::erase_if(settings, [&](const auto& earlier) { return keys.contains(earlier.first); });
  // Of two entries for one key, the later stands.
  const auto first_added = std::ssize(settings);
  keys.clear();
  for (auto setting = added.rbegin(); setting != added.rend(); ++setting) {
    if (keys.insert(setting->first).second) settings.push_back(*setting);
  }
  std::reverse(settings.begin() + first_added, settings.end());
  drop_outranked_entries(settings);
}

}  // namespace drivetwin
