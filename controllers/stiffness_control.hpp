#pragma once

#include <vector>

#include "drivetwin/controllers/control_law.hpp"
#include "drivetwin/controllers/parts/motor_estimator.hpp"

namespace drivetwin {

/// Delivers a stiffness at the link: the motor's spring is chosen so that, in series with the
/// gear, it gives the demand. Units and meanings are in the declarations.
class StiffnessControl final : public Cloneable<StiffnessControl, ControlLaw> {
 public:
  static constexpr std::string_view kKind = "stiffness";
  enum class Mode { soft, precise, adaptive };
  enum class CurrentD { mtpa, zero, by_stiffness };

  struct Adaptive {
    enum class Law { linear, pi };
    Law law = Law::linear;
    List slope;
    List ki;
    double leak = 3;
    List ceiling;

    void declare(Parameters& p);
  };

  StiffnessControl() { friction.compensation = FrictionCompensation::Method::automatic; }

  Mode mode = Mode::precise;
  List stiffness;
  List damping;
  List soft_stiffness;
  List precise_stiffness;
  Adaptive adaptive;
  CurrentD current_d = CurrentD::mtpa;
  double current_d_limit = 5;
  Switchable<MotorEstimator> identification;

 private:
  struct Joint {
    double home_twist = 0;  // rad, of the gear when the motor encoder was homed
    double integral = 0;    // Nm/rad, of the adaptive PI
  };

  void declare_law(Parameters& p) override;
  void prepare_law(RobotModel& model, double period) override;
  void reset_law(const Measurement& m, const Vector& holding) override;
  void update_law(const Measurement& m, Command& command) override;
  void report_law(ControllerReport& report) const override { report.stiffness_demand = demand_; }
  void archive_law(Archive& a) override { a(joints_, identification, demand_); }

  void prepare_stiffness(const RobotModel& model);
  [[nodiscard]] bool adapts() const { return mode == Mode::adaptive && stiffness.empty(); }
  void adapt(int joint, double error, double period);
  [[nodiscard]] double pick_current_d(const Measurement& m, int joint) const;
  void correct_for_motor(const Measurement& m, int joint, Command& command) const;

  Vector soft_;
  Vector ceiling_;
  Vector slope_;
  Vector integral_gain_;
  Vector damping_;  // NaN where it follows the stiffness
  double integral_kept_ = 1;

  Vector demand_;
  std::vector<Joint> joints_;
};

}  // namespace drivetwin
