#pragma once

#include <optional>
#include <vector>

#include "drivetwin/controllers/parts/rotor_balance.hpp"
#include "drivetwin/controllers/parts/slow_dynamics.hpp"

namespace drivetwin {

/// Estimates the outside torque on each joint from the change in momentum that the model does not
/// explain: estimate = low-pass(M dv/dt + bias - drive torque). Its calls mirror a controller's.
class DisturbanceObserver {
 public:
  /// Where the drive torque is taken from. With `current` it needs no sensor, and sees friction.
  enum class Source { current, torque_sensor };

  static constexpr std::string_view kUse = "Cancel outside torque, and with it the compliance";

  std::optional<double> bandwidth;
  Source source = Source::current;

  void declare(Parameters& p);
  void prepare(RobotModel& model, double period) { prepare(model, tune(model), period); }
  void prepare(const RobotModel& model, const Tuning& tuning, double period);
  /// The next update starts afresh, as if all that holds the robot beyond the model were outside.
  void reset() { started_ = false; }
  /// Call it once a period. Returns `estimate()`.
  const Vector& update(const Measurement& m);
  void archive(Archive& a);

  /// The outside torque, with the believed friction taken out. Nm
  [[nodiscard]] const Vector& estimate() const { return estimate_; }
  /// With the friction left in. Subtract it from a torque demand to cancel both. Nm
  [[nodiscard]] const Vector& total() const { return total_; }
  /// How late the estimate is. s
  [[nodiscard]] double lag(int joint) const { return joints_[joint].lag; }

 private:
  struct Joint {
    RotorBalance rotor;
    double smoothing = 1;
    double lag = 0;
    double antiresonance = 0;
    double twist = 0;
    double twist_rate = 0;
  };

  static double sensed_link_acceleration(Joint& joint, const Drive::Gear& gear, double period);
  static double modelled_link_acceleration(Joint& joint, double period);
  void start(const Measurement& m);
  void measure_acceleration(const Measurement& m);

  bool started_ = false;
  Source running_source_ = Source::current;
  std::vector<Joint> joints_;
  SlowDynamics dynamics_;
  Vector link_acceleration_;
  Vector estimate_;
  Vector total_;
};

}  // namespace drivetwin
