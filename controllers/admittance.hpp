#pragma once

#include "drivetwin/controllers/control_law.hpp"
#include "drivetwin/controllers/tip_impedance.hpp"

namespace drivetwin {

/// The sensed force moves a virtual mass, damper and spring, which a stiff position loop follows.
/// Units and meanings are in the declarations.
class Admittance final : public Cloneable<Admittance, ControlLaw> {
 public:
  static constexpr std::string_view kKind = "admittance";
  enum class ForceSource { joint_torque, wrist, observer };
  enum class Space { tip, joint };

  List mass;
  List damping;
  List stiffness;
  TipImpedance tip;
  ForceSource force_source = ForceSource::joint_torque;
  Space space = Space::tip;
  std::optional<double> force_bandwidth;
  std::optional<double> lead;
  List servo_stiffness;
  List servo_damping;

 private:
  void declare_law(Parameters& p) override;
  void prepare_law(RobotModel& model, double period) override;
  void reset_law(const Measurement& m, const Vector& holding) override;
  void aim_law(const Measurement& m) override;
  void update_law(const Measurement& m, Command& command) override;
  void report_law(ControllerReport& report) const override;
  void archive_law(Archive& a) override;

  void prepare_joint_space();
  void prepare_sensor(RobotModel& model, double period);
  void prepare_servo(double period);
  void shape(const Measurement& m);
  void sense(const Measurement& m);
  void sum_torques(const Measurement& m);

  Attachment wrist_;
  Vector joint_mass_;
  Vector joint_damping_;
  Vector joint_stiffness_;
  Vector servo_stiffness_;
  Vector servo_damping_;
  Vector servo_compliance_;  // at the link
  Vector lead_time_;
  double lead_ = 0;
  double wrist_smoothing_ = 1;

  SlowClock clock_;
  DisturbanceObserver sensor_;
  Vector outside_;  // Nm
  Vector offset_;   // of the virtual robot from the target
  Vector offset_rate_;
  Matrix step_;  // the Cholesky factor of M + h D + h^2 K

  // Room to work in.
  Vector torque_;
  Vector link_offset_;
};

}  // namespace drivetwin
