#pragma once

#include <array>
#include <string_view>

namespace drivetwin {

/// The energy account of the robot and its drives. Every term is found on its own, so `residual`
/// tests the simulation. Loose objects are outside the account. J
struct Energy {
  double supply = 0;

  double kinetic = 0;
  double potential = 0;
  double elastic = 0;
  double magnetic = 0;
  double capacitor = 0;

  double push_work = 0;
  double contact_work = 0;
  double passive_work = 0;

  double copper_loss = 0;
  double iron_loss = 0;
  double inverter_loss = 0;
  double source_loss = 0;
  double brake_loss = 0;
  double friction_loss = 0;
  double hysteresis_loss = 0;
  double damping_loss = 0;

  [[nodiscard]] double stored() const;
  [[nodiscard]] double work() const;
  [[nodiscard]] double losses() const;
  /// Of a difference between two moments: supply - stored - work - losses.
  [[nodiscard]] double residual() const { return supply - stored() - work() - losses(); }
  Energy operator-(const Energy& earlier) const;
};

struct EnergyTerm {
  enum class Kind { supply, stored, work, loss };

  std::string_view name;
  double Energy::* value;
  Kind kind;
  std::string_view description;
};

extern const std::array<EnergyTerm, 17> kEnergyTerms;

}  // namespace drivetwin
