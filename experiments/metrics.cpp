#include "drivetwin/experiments/metrics.hpp"

namespace drivetwin {

// A macro, so that a metric and the field that holds it cannot have different names.
#define METRIC(name, unit, description) \
  Metric { #name, &Metrics::name, unit, description }

const std::array<Metric, kMetricCount> kMetrics{
    METRIC(rms_error, "m", "Distance of the tip from its goal, rms"),
    METRIC(peak_error, "m", "The largest distance of the tip from its goal"),
    METRIC(steady_error, "m", "Distance of the tip from its goal, rms in the steady part"),
    METRIC(approach_error, "m", "The largest distance of the tip from its goal before any contact"),
    METRIC(joint_error, "rad", "Distance of the links' angles from the target, rms"),
    METRIC(settling_time, "s",
           "Until the error, or the force if one is demanded, stays within its tolerance; "
           "infinite if it never does"),
    METRIC(peak_force, "N", "The largest contact force"),
    METRIC(steady_force, "N", "Mean contact force in the steady part, along the demand if any"),
    METRIC(force_error, "N", "That force less the demand, rms in the steady part"),
    METRIC(force_ripple, "N", "That force about its straight trend, rms in the steady part"),
    METRIC(clamping_force, "N", "The largest contact force from 0.5 s after the first touch"),
    METRIC(bounces, "", "How often contact returns after a break of 1 ms or more"),
    METRIC(peak_push, "N", "The largest force from pushes, such as a guiding hand"),
    METRIC(rms_push, "N", "Force from pushes, rms"),
    METRIC(peak_torque, "Nm", "The largest torque in any gear, over the whole run"),
    METRIC(peak_current, "A", "The largest q current in any motor, over the whole run"),
    METRIC(energy, "J", "Drawn from the supply, over the whole run"),
    METRIC(heat, "J", "All losses in the drives, over the whole run"),
    METRIC(peak_temperature, "C", "Of the hottest winding, over the whole run"),
    METRIC(saturated_time, "s", "In which any joint was at a limit, over the whole run"),
    METRIC(faults, "", "How many drive faults tripped"),
};

std::vector<std::string> metric_names() {
  std::vector<std::string> names;
  for (const Metric& metric : kMetrics) names.emplace_back(metric.name);
  return names;
}

}  // namespace drivetwin
