#pragma once

#include <string>

#include "drivetwin/core/clock.hpp"
#include "drivetwin/core/parameters.hpp"
#include "drivetwin/experiments/task.hpp"

namespace drivetwin {

/// The scenario's keys that the simulation itself has no use for.
struct RunSettings {
  std::string description;
  double duration = 2;
  Task task;

  void declare(Parameters& p) {
    p.text("description", &description, "One line on what the scenario shows");
    p.number("duration", &duration, "s", {0, kLongestTime},
             "Of a run, unless another is asked for");
    p.section("task", task);
  }
};

}  // namespace drivetwin
