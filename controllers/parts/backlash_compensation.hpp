#pragma once

#include "drivetwin/controllers/tuning.hpp"
#include "drivetwin/core/archive.hpp"
#include "drivetwin/core/measurement.hpp"

namespace drivetwin {

/// Moves the motor's target across the gear's play, to the flank that has to carry the link.
class BacklashCompensation {
 public:
  bool enabled = false;
  List play;
  double bandwidth = 100;

  void declare(Parameters& p);
  void prepare(RobotModel& model, double period);
  void reset() { started_ = false; }
  /// Shifts the target in `m`.
  void apply(Measurement& m);
  void archive(Archive& a) { a(started_, flank_, shift_); }

 private:
  bool started_ = false;
  double smoothing_ = 1;
  Vector half_play_;
  Vector least_load_;  // Nm, that holds the link against one flank
  Vector home_flank_;  // where the link was when the motor encoder was homed: -1, 0 or 1
  Vector flank_;
  Vector shift_;
};

}  // namespace drivetwin
