#include "drivetwin/experiments/controller_parts.hpp"

#include <set>
#include <string>

#include "drivetwin/experiments/keys.hpp"
#include "drivetwin/experiments/registry.hpp"

namespace drivetwin {
namespace {

bool is_switch(const std::string& key) {
  static const std::set<std::string> switches = [] {
    std::set<std::string> found;
    for (const std::string& kind : controller_kinds()) {
      for (const std::string& name : Parameters(*make_controller(kind), "controller.").keys()) {
        if (name.ends_with(".enabled")) found.insert(name);
      }
    }
    return found;
  }();
  return switches.contains(key);
}

}  // namespace

void switch_on_named_parts(Settings& settings) {
  Settings added;
  for (auto& [key, value] : settings) {
    if (key.starts_with("controller.") && is_switch(key + ".enabled")) key += ".enabled";
  }
  for (const auto& [key, value] : settings) {
    if (!key.starts_with("controller.")) continue;
    const std::string enabled = key.substr(0, key.rfind('.')) + ".enabled";
    if (is_switch(enabled) && find_value(settings, enabled) == nullptr &&
        find_value(added, enabled) == nullptr) {
      added.emplace_back(enabled, true);
    }
  }
  settings.insert(settings.end(), added.begin(), added.end());
}

}  // namespace drivetwin
