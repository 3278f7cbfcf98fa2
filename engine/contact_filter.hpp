#pragma once

#include <mujoco/mujoco.h>

#include <set>
#include <utility>

namespace drivetwin {

using GeomPair = std::pair<int, int>;

/// Switches off contact between the bodies of each pair of geoms, and no other. Of the world
/// body, only the named geom is affected. False, with nothing changed, if there are too many.
[[nodiscard]] bool ignore_contacts(mjModel& model, const std::set<GeomPair>& pairs);

}  // namespace drivetwin
