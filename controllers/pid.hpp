#pragma once

#include "drivetwin/controllers/control_law.hpp"

namespace drivetwin {

/// Position control with integral action, as one parallel law or as a position loop around a
/// velocity loop. Units and meanings are in the declarations.
class Pid final : public Cloneable<Pid, ControlLaw> {
 public:
  static constexpr std::string_view kKind = "pid";
  enum class Form { parallel, cascade };
  enum class Output { torque, voltage };

  struct Cascade {
    List position_gain;
    List kp;
    List ki;
    List velocity_limit;

    void declare(Parameters& p);
  };

  List kp;
  List ki;
  List kd;
  Form form = Form::parallel;
  Cascade cascade;
  std::optional<double> derivative_bandwidth;
  bool anti_windup = true;
  Output output = Output::torque;

 private:
  void declare_law(Parameters& p) override;
  void prepare_law(RobotModel& model, double period) override;
  void reset_law(const Measurement& m, const Vector& holding) override;
  void update_law(const Measurement& m, Command& command) override;
  void report_law(ControllerReport& report) const override;
  void archive_law(Archive& a) override { a(integral_, slow_rate_error_); }

  void prepare_cascade(const Vector& speed);
  [[nodiscard]] bool winds_up(const Measurement& m, int joint, double demand, double error) const;

  Vector stiffness_;
  Vector damping_;
  Vector integral_gain_;
  Vector position_gain_;
  Vector velocity_limit_;
  Vector output_limit_;
  double derivative_smoothing_ = 1;

  Vector integral_;  // in units of the output, so that a new gain makes no jump
  Vector slow_rate_error_;
};

}  // namespace drivetwin
