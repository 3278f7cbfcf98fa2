#include "drivetwin/viewer/choices.hpp"

#include <algorithm>

#include "drivetwin/experiments/registry.hpp"

namespace drivetwin::viewer {

const std::vector<std::string>& controller_choices() {
  static const std::vector<std::string> choices = [] {
    std::vector<std::string> all{"soft", "precise", "adaptive"};
    for (const std::string& kind : controller_kinds()) {
      if (kind != "stiffness") all.push_back(kind);
    }
    return all;
  }();
  return choices;
}

std::string chosen_controller(const Experiment& experiment) {
  const Controller* controller = experiment.simulation().controller();
  if (controller == nullptr) return "none";
  if (controller->kind().empty()) return kOwnController;
  if (controller->kind() != "stiffness") return std::string(controller->kind());
  return std::get<std::string>(experiment.get("controller.mode"));
}

bool is_mode(const std::string& choice) {
  const auto first = controller_choices().begin();
  return std::count(first, first + kModeCount, choice) > 0;
}

std::string contrast_to(const std::string& choice) { return choice == "soft" ? "precise" : "soft"; }

}  // namespace drivetwin::viewer
