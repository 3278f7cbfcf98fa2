#pragma once

#include <optional>

#include "drivetwin/engine/simulation.hpp"

namespace drivetwin {

/// The mass, damper and spring that a controller means the joints to show, in the present pose.
struct DemandedImpedance {
  Matrix inertia;
  Matrix damping;
  Matrix stiffness;
};

/// Integrators and observers are left out. Empty for a user's own controller.
std::optional<DemandedImpedance> demanded_impedance(Simulation simulation);

}  // namespace drivetwin
