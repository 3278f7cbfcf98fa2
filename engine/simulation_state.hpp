#pragma once

#include <string>
#include <vector>

#include "drivetwin/engine/coupling/mechanism.hpp"
#include "drivetwin/engine/drive/drives.hpp"
#include "drivetwin/engine/host.hpp"
#include "drivetwin/engine/simulation.hpp"

namespace drivetwin {

/// The parts of a simulation. simulation.cpp changes and runs them, readout.cpp reads them.
struct Simulation::State {
  /// In static equilibrium. `earlier` is the state that this one replaces before the first tick.
  State(std::shared_ptr<const Robot> shared_robot, Setup first_setup, const State* earlier);

  [[nodiscard]] RobotModel::Description describe_robot(const Setup& now) const;
  [[nodiscard]] Energy energy() const;
  /// `peaks` reads the largest magnitudes since the log was opened.
  void read(int channel, double* values, bool peaks = false) const;
  void add_sample(Log& log) const;
  [[noreturn]] void diverge(std::string_view cause);
  void run_span(Tick end, TickObserver* observer);

  std::shared_ptr<const Robot> robot;
  Setup setup;
  Mechanism mechanism;
  Mechanism::Stance stance;
  Drives drives;
  List start_pose;
  double start_payload;
  RobotModel believed_model;
  Host host;

  Tick tick = 0;
  bool begun = false;
  Tick lockstep_ticks = 0;
  double edit_work = 0;    // stored energy that edits took out
  std::string divergence;  // the message, once it has happened
  TickTrace trace;
};

}  // namespace drivetwin
