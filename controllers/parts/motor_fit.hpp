#pragma once

#include <cmath>

#include "drivetwin/core/archive.hpp"
#include "drivetwin/core/drive.hpp"
#include "drivetwin/core/measurement.hpp"

namespace drivetwin {

/// Recursive least squares on one motor's dq voltage equations:
///   vd = R id + Ld did/dt - w Lq iq,   vq = R iq + Lq diq/dt + w (Ld id + psi).
/// It learns only while the motor turns fast enough, and holds its estimate otherwise.
class MotorFit {
 public:
  /// `memory` is the time of excitation over which old data fades. s
  void prepare(const Drive& believed, double period, double memory);
  /// Back to the believed motor.
  void reset();
  void update(const Measurement& m, int joint);
  void archive(Archive& a) { a(scales_, covariance_, d_axis_, q_axis_, last_, started_, excited_); }

  /// Whether the last update had enough back-EMF to learn from.
  [[nodiscard]] bool excited() const { return excited_; }
  [[nodiscard]] double inductance_d() const { return scales_[0] * motor_.inductance_d; }
  [[nodiscard]] double inductance_q() const { return scales_[1] * motor_.inductance_q; }
  [[nodiscard]] double flux_linkage() const { return scales_[2] * motor_.flux_linkage; }
  /// Estimated over believed torque at that d-axis current.
  [[nodiscard]] double torque_scale(double current_d) const;

 private:
  /// Over their believed values: Ld, Lq, psi, R and the voltage that dead time takes; then how
  /// many milliseconds its compensation is early. The last three only keep the others unbiased.
  using Scales = Eigen::Matrix<double, 6, 1>;
  using Covariance = Eigen::Matrix<double, 6, 6>;

  struct Sample {
    double position = 0;
    double current_d = 0;
    double current_q = 0;

    /// The share of the dead-time voltage that falls on each axis, over that axis's current.
    [[nodiscard]] double per_amp() const {
      return 1 / std::sqrt(current_d * current_d + current_q * current_q + 1e-12);
    }
  };

  /// voltage = regressor . scales, with both sides through the same low-pass.
  struct Equation {
    Scales regressor = Scales::Zero();
    double voltage = 0;

    void follow(const Scales& new_regressor, double new_voltage, double share);
    void archive(Archive& a) { a(regressor, voltage); }
  };

  void learn(const Equation& equation);
  void forget();

  Drive::Motor motor_;
  double ratio_ = 1;
  double dead_voltage_ = 0;
  double least_emf_ = 0;
  double forgetting_ = 0;
  double smoothing_ = 1;

  Scales scales_ = Scales::Zero();
  Covariance covariance_ = Covariance::Zero();
  Equation d_axis_;
  Equation q_axis_;
  Sample last_;
  bool started_ = false;
  bool excited_ = false;
};

}  // namespace drivetwin
