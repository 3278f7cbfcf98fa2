#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace drivetwin {

/// What one run is judged by. Less is better, except for `steady_force`.
struct Metrics {
  double rms_error = 0;
  double peak_error = 0;
  double steady_error = 0;
  double approach_error = 0;
  double joint_error = 0;
  double settling_time = 0;
  double peak_force = 0;
  double steady_force = 0;
  double force_error = 0;
  double force_ripple = 0;
  double clamping_force = 0;
  double bounces = 0;
  double peak_push = 0;
  double rms_push = 0;
  double peak_torque = 0;
  double peak_current = 0;
  double energy = 0;
  double heat = 0;
  double peak_temperature = 0;
  double saturated_time = 0;
  double faults = 0;
};

struct Metric {
  std::string_view name;
  double Metrics::* value;
  std::string_view unit;
  std::string_view description;
};

inline constexpr std::size_t kMetricCount = sizeof(Metrics) / sizeof(double);
extern const std::array<Metric, kMetricCount> kMetrics;

std::vector<std::string> metric_names();

}  // namespace drivetwin
