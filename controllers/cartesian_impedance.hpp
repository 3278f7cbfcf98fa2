#pragma once

#include "drivetwin/controllers/control_law.hpp"
#include "drivetwin/controllers/tip_impedance.hpp"

namespace drivetwin {

/// A spring and damper between a site and where the target would put it, plus a force set-point.
/// Units and meanings are in the declarations.
class CartesianImpedance final : public Cloneable<CartesianImpedance, ControlLaw> {
 public:
  static constexpr std::string_view kKind = "cartesian";

  CartesianImpedance() { friction.compensation = FrictionCompensation::Method::automatic; }

  List stiffness;
  List damping;
  TipImpedance tip;

 private:
  void declare_law(Parameters& p) override;
  void prepare_law(RobotModel& model, double period) override;
  void reset_law(const Measurement& /*m*/, const Vector& /*holding*/) override { clock_.restart(); }
  void aim_law(const Measurement& m) override { tip.aim(m); }
  void update_law(const Measurement& m, Command& command) override;
  void report_law(ControllerReport& report) const override;
  void archive_law(Archive& a) override { a(clock_, tip); }

  SlowClock clock_;
  Vector no_offset_;
  Vector rate_error_;
};

}  // namespace drivetwin
