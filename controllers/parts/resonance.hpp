#pragma once

// Two cures for the gear's resonance. Units and meanings are in the declarations.

#include <array>
#include <vector>

#include "drivetwin/controllers/tuning.hpp"
#include "drivetwin/core/command.hpp"

namespace drivetwin {

/// Damps the resonance with the rate of the sensed torque, and can make the rotor feel lighter.
class TorqueFeedback {
 public:
  bool enabled = false;
  double damping_ratio = 0.2;
  double gain = 0;

  void declare(Parameters& p);
  void prepare(const Tuning& tuning, double period);
  void reset() { started_ = false; }
  void apply(const Measurement& m, Command& command);
  void archive(Archive& a) { a(started_, joints_); }

 private:
  struct Joint {
    double rate_gain = 0;
    double smoothing = 1;
    double torque = 0;
  };

  bool started_ = false;
  std::vector<Joint> joints_;
};

/// Takes a band of frequencies out of the whole torque demand.
class Notch {
 public:
  bool enabled = false;
  List frequency;
  double width = 1;
  double depth = 1;

  void declare(Parameters& p);
  void prepare(const Tuning& tuning, double period);
  void reset() { started_ = false; }
  void apply(const Measurement& m, Command& command);
  void archive(Archive& a) { a(started_, joints_); }
  /// At `speed` rad/s.
  [[nodiscard]] std::complex<double> response(int joint, double speed, double period) const;

 private:
  /// gain (1 - z^-2) / (1 + a1 z^-1 + a2 z^-2)
  struct BandPass {
    double gain = 0;
    double a1 = 0;
    double a2 = 0;
    std::array<double, 2> inputs{};
    std::array<double, 2> outputs{};
  };

  bool started_ = false;
  std::vector<BandPass> joints_;
};

}  // namespace drivetwin
