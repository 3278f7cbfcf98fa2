#pragma once

#include <optional>
#include <vector>

#include "drivetwin/controllers/parts/rotor_balance.hpp"
#include "drivetwin/core/archive.hpp"

namespace drivetwin {

/// The torque to add so that a geared joint moves as if it had no friction.
class FrictionCompensation {
 public:
  /// `automatic` is `sensor` on the joints whose friction stands out from that sensor's noise.
  enum class Method { off, feedforward, model, sensor, automatic };

  Method compensation = Method::sensor;
  std::optional<double> share;
  double bandwidth = 300;

  void declare(Parameters& p);
  void prepare(RobotModel& model, double period) { prepare(model, tune(model), period); }
  void prepare(const RobotModel& model, const Tuning& tuning, double period);
  /// The next update starts afresh.
  void reset() { started_ = false; }
  /// Call it once a period. Nm
  const Vector& update(const Measurement& m);
  void archive(Archive& a) { a(started_, joints_, torque_); }

  /// Whether that joint's torque is held to its sensor's reading.
  [[nodiscard]] bool uses_sensor(int joint) const {
    return joints_[joint].method == Method::sensor;
  }

 private:
  struct Joint {
    Method method = Method::off;
    RotorBalance rotor;
  };

  bool started_ = false;
  double share_ = 1;
  double smoothing_ = 1;
  std::vector<Joint> joints_;
  Vector torque_;
};

}  // namespace drivetwin
