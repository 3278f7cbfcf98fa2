#pragma once

#include <string>
#include <vector>

#include "drivetwin/experiments/experiment.hpp"

namespace drivetwin::viewer {

/// The stiffness modes come first among the choices.
inline constexpr int kModeCount = 3;
inline constexpr const char* kOwnController = "yours";

/// The controllers on offer: the modes of `stiffness`, then every other kind.
const std::vector<std::string>& controller_choices();
/// One of those, or `kOwnController`.
std::string chosen_controller(const Experiment& experiment);
bool is_mode(const std::string& choice);
/// The mode that feels most unlike this choice.
std::string contrast_to(const std::string& choice);

}  // namespace drivetwin::viewer
