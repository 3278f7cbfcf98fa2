#include "drivetwin/engine/energy.hpp"

namespace drivetwin {
namespace {

using enum EnergyTerm::Kind;

double total(const Energy& energy, EnergyTerm::Kind kind) {
  double sum = 0;
  for (const EnergyTerm& term : kEnergyTerms) {
    if (term.kind == kind) sum += energy.*term.value;
  }
  return sum;
}

}  // namespace

const std::array<EnergyTerm, 17> kEnergyTerms{{
    {"supply", &Energy::supply, supply, "Drawn from the sources"},
    {"kinetic", &Energy::kinetic, stored, "Of links and rotors"},
    {"potential", &Energy::potential, stored, "Of the links in gravity"},
    {"elastic", &Energy::elastic, stored, "In the gears' springs"},
    {"magnetic", &Energy::magnetic, stored, "In the windings and the cogging field"},
    {"capacitor", &Energy::capacitor, stored, "In the bus capacitors"},
    {"push_work", &Energy::push_work, work, "Done against pushes"},
    {"contact_work", &Energy::contact_work, work,
     "Done on surfaces, geoms, limits and other constraints"},
    {"passive_work", &Energy::passive_work, work,
     "Done on the model's own springs, dampers and actuators, or taken out by an edit in mid-run"},
    {"copper_loss", &Energy::copper_loss, loss, "In the windings"},
    {"iron_loss", &Energy::iron_loss, loss, "In the motors' iron"},
    {"inverter_loss", &Energy::inverter_loss, loss, "Conduction and switching"},
    {"source_loss", &Energy::source_loss, loss, "In the sources' resistance"},
    {"brake_loss", &Energy::brake_loss, loss, "In the brake resistors"},
    {"friction_loss", &Energy::friction_loss, loss, "In the gears' friction"},
    {"hysteresis_loss", &Energy::hysteresis_loss, loss, "In the gears' hysteresis"},
    {"damping_loss", &Energy::damping_loss, loss, "In the gears' and links' dampers"},
}};

double Energy::stored() const { return total(*this, EnergyTerm::Kind::stored); }
double Energy::work() const { return total(*this, EnergyTerm::Kind::work); }
double Energy::losses() const { return total(*this, loss); }

Energy Energy::operator-(const Energy& earlier) const {
  Energy change = *this;
  for (const EnergyTerm& term : kEnergyTerms) change.*term.value -= earlier.*term.value;
  return change;
}

}  // namespace drivetwin
