#pragma once

// One run of a scenario with some keys changed, and its verdict.

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "drivetwin/experiments/experiment.hpp"
#include "drivetwin/experiments/meter.hpp"

namespace drivetwin {

/// The scenario with `settings` over its own.
Scenario changed(Scenario scenario, const Settings& settings);

/// Checked, with its model compiled and its drive files read, so that it is quick to start and
/// needs none of the user's files.
Scenario self_contained(Scenario scenario);

struct Trial {
  std::shared_ptr<const Scenario> scenario;
  Settings settings;
  bool traced = false;
};

struct Verdict {
  enum class Outcome { passed, failed, tripped, diverged, refused, error };
  static constexpr std::array<std::string_view, 6> kOutcomeNames{"passed",   "failed",  "tripped",
                                                                 "diverged", "refused", "error"};

  /// Of a run that did not reach its end: all metrics are NaN.
  static Verdict unfinished(Outcome outcome, std::string reason);

  Outcome outcome = Outcome::passed;
  std::string reason;
  Metrics metrics;
  Trace trace;
};

/// Runs for the scenario's duration. Bad keys and divergence are verdicts; whatever `poll` or a
/// user's `own` controller throws goes through.
Verdict run_trial(const Trial& trial, const std::function<void()>& poll = {},
                  std::unique_ptr<Controller> own = nullptr);

}  // namespace drivetwin
