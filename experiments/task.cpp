#include "drivetwin/experiments/task.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "drivetwin/core/clock.hpp"

namespace drivetwin {

void Task::Limits::declare(Parameters& p) {
  for (std::size_t i = 0; i < kMetricCount; ++i) {
    p.number(kMetrics[i].name, &most[i], kMetrics[i].unit, {0, 1e12}, kMetrics[i].description);
  }
}

void Task::declare(Parameters& p) {
  p.number("start", &start, "s", {0, kLongestTime}, "Errors and forces count from here");
  p.number("steady_start", &steady_start, "s", {0, kLongestTime},
           "Where the steady part begins; the last quarter of the run if unset");
  p.vector3("goal", &goal, "m", {-1e4, 1e4},
            "Where the tip should be; if unset, where the target puts it");
  p.vector3("force", &force, "N", {-1e7, 1e7},
            "What the robot should exert; the tip's error then counts only across this direction");
  p.number("tolerance", &tolerance, "m", {0, 1e4}, "The tip has settled within this");
  p.number("force_tolerance", &force_tolerance, "N", {0, 1e7}, "The force has settled within this");
  p.text("metric", &metric, "The metric that ranks controllers, and that tuning lowers");
  p.section("limit", limit);
}

std::string Task::broken_limits(const Metrics& metrics) const {
  std::vector<std::string> broken;
  for (std::size_t i = 0; i < kMetricCount; ++i) {
    const Metric& one = kMetrics[i];
    const double value = metrics.*one.value;
    if (!limit.most[i] || value <= *limit.most[i]) continue;
    if (std::isnan(value)) {
      broken.push_back(fmt::format("{} has no value, as the run ends too early", one.name));
      continue;
    }
    broken.push_back(fmt::format("{} {:.3g} > {:g}{}{}", one.name, value, *limit.most[i],
                                 one.unit.empty() ? "" : " ", one.unit));
  }
  return fmt::format("{}", fmt::join(broken, "; "));
}

bool is_task_table(std::string_view key) {
  constexpr std::array kTables{"task.case.", "task.draw.", "task.setup.", "task.search.",
                               "task.tuned."};
  return std::ranges::any_of(kTables, [key](const char* table) { return key.starts_with(table); });
}

}  // namespace drivetwin
