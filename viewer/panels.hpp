#pragma once

#include <string>

#include "drivetwin/viewer/desk.hpp"

namespace drivetwin::viewer {

/// Parts of the window, laid out anew in each frame.
/// The picker lights the button of `chosen`, and returns the place that it covers.
Viewport controller_picker(Desk& desk, int arm, const std::string& chosen, const Viewport& scene);
void notices(Desk& desk, const Viewport& scene);
void time_bar(Desk& desk, const Viewport& place);
void sidebar(Desk& desk, const Viewport& place);

/// Parts of the sidebar.
void pull_plot(const LiveRun& live);
void drive_gauges(Desk& desk);
/// The keys that start with `prefix`, folded by their sections, with the prefix left off.
void parameter_tree(Desk& desk, const std::string& prefix);
/// The same for every key, with a field to search them.
void parameter_search(Desk& desk);
/// One switch for each effect, for all drives together.
void effect_switches(Desk& desk);

}  // namespace drivetwin::viewer
