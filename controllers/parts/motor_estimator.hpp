#pragma once

#include <vector>

#include "drivetwin/controllers/parts/motor_fit.hpp"
#include "drivetwin/core/robot_model.hpp"

namespace drivetwin {

/// Estimates Ld, Lq and psi of every motor while it turns. Its calls mirror a controller's.
class MotorEstimator {
 public:
  static constexpr std::string_view kUse =
      "Estimate Ld, Lq and psi while moving, and correct the torque";

  double memory = 5;
  double probe = 0.28;

  void declare(Parameters& p);
  void prepare(const RobotModel& model, double period);
  /// Back to the believed motors.
  void reset();
  /// Call it once a period. Returns each joint's estimated over its believed torque.
  const Vector& update(const Measurement& m);
  void archive(Archive& a) { a(fits_, torque_scale_, probe_current_); }

  [[nodiscard]] const std::vector<MotorFit>& fits() const { return fits_; }
  [[nodiscard]] const Vector& torque_scale() const { return torque_scale_; }
  /// To add on the d axis, since Ld shows only in a current that changes. Zero at rest. A
  [[nodiscard]] const Vector& probe_current() const { return probe_current_; }

 private:
  std::vector<MotorFit> fits_;
  Vector torque_scale_;
  Vector probe_current_;
};

}  // namespace drivetwin
