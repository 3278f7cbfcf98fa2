#include "drivetwin/experiments/demanded_impedance.hpp"

#include "drivetwin/controllers/admittance.hpp"
#include "drivetwin/controllers/cartesian_impedance.hpp"

namespace drivetwin {

std::optional<DemandedImpedance> demanded_impedance(Simulation simulation) {
  if (simulation.controller() == nullptr || simulation.controller()->kind().empty()) return {};
  // A law has its gains only once it has run.
  simulation.advance(simulation.tick() + simulation.control_period());
  Controller* law = simulation.controller();
  if (const auto* admittance = dynamic_cast<const Admittance*>(law)) {
    const TipImpedance& tip = admittance->tip;
    return DemandedImpedance{tip.joint_mass, tip.joint_damping, tip.joint_stiffness};
  }
  const Measurement& m = simulation.measure();
  const Matrix inertia = m.model->inertia(m.measured_position);
  if (const auto* cartesian = dynamic_cast<const CartesianImpedance*>(law)) {
    return DemandedImpedance{inertia, cartesian->tip.joint_damping, cartesian->tip.joint_stiffness};
  }
  Command command(simulation.robot().joint_count());
  law->update(m, command);
  return DemandedImpedance{inertia, command.damping.asDiagonal(),
                           simulation.report().stiffness_demand.asDiagonal()};
}

}  // namespace drivetwin
