#pragma once

#include "drivetwin/controllers/control_law.hpp"

namespace drivetwin {

/// The five-parameter law, M a_d + Kp (q_d - q) + Kd (v_d - v), plus a feed-forward torque.
/// Units and meanings are in the declarations.
class Impedance final : public Cloneable<Impedance, ControlLaw> {
 public:
  static constexpr std::string_view kKind = "impedance";

  /// Gains that vary, linearly between points and constant beyond them.
  struct Schedule {
    enum class Variable { time, position, error, speed, load };
    Variable by = Variable::time;
    List points;
    Table stiffness;
    Table damping;

    void declare(Parameters& p);
  };

  List stiffness;
  List damping;
  List inertia_feedforward;
  List torque;
  Schedule schedule;

 private:
  void declare_law(Parameters& p) override;
  void prepare_law(RobotModel& model, double period) override;
  void update_law(const Measurement& m, Command& command) override;
  void report_law(ControllerReport& report) const override;
  void archive_law(Archive& a) override { a(stiffness_); }

  void prepare_schedule();
  void follow_schedule(const Measurement& m);
  [[nodiscard]] double schedule_variable(const Measurement& m, int joint) const;

  Vector stiffness_;
  Vector damping_;
  Vector inertia_;
  Vector torque_;
  Matrix scheduled_stiffness_;  // one column a point
  Matrix scheduled_damping_;
};

}  // namespace drivetwin
