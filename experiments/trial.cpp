#include "drivetwin/experiments/trial.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "drivetwin/experiments/keys.hpp"

namespace drivetwin {
namespace {

std::string tripped_faults(const Log& log) {
  std::vector<std::string> faults;
  for (const StatusTime& active : log.status_times) {
    if (!is_fault(active.status)) continue;
    faults.push_back(fmt::format("{} on {}", kStatusNames[static_cast<int>(active.status)],
                                 log.joint_names()[active.joint]));
  }
  return fmt::format("{}", fmt::join(faults, "; "));
}

Verdict judge(Experiment& experiment, const std::function<void()>& poll, Trace* trace) {
  using enum Verdict::Outcome;
  const RunSettings run = experiment.run_settings();
  Meter meter(run.task, experiment.simulation(), to_ticks(run.duration), trace);
  Log log;
  experiment.run(run.duration, log, {0, {"time"}}, &meter, poll);
  const Metrics metrics = meter.metrics(log);
  if (metrics.faults > 0) return {tripped, tripped_faults(log), metrics, {}};
  const std::string broken = run.task.broken_limits(metrics);
  return {broken.empty() ? passed : failed, broken, metrics, {}};
}

}  // namespace

Scenario changed(Scenario scenario, const Settings& settings) {
  if (find_value(settings, "model") != nullptr) scenario.model = nullptr;
  overlay(scenario.settings, settings);
  drop_controller_events(scenario.events, settings);
  return scenario;
}

Scenario self_contained(Scenario scenario) {
  std::erase_if(scenario.settings,
                [](const auto& setting) { return is_task_table(setting.first); });
  return Experiment(std::move(scenario)).scenario();
}

Verdict Verdict::unfinished(Outcome outcome, std::string reason) {
  Verdict verdict{outcome, std::move(reason), {}, {}};
  for (const Metric& metric : kMetrics) {
    verdict.metrics.*metric.value = std::numeric_limits<double>::quiet_NaN();
  }
  return verdict;
}

Verdict run_trial(const Trial& trial, const std::function<void()>& poll,
                  std::unique_ptr<Controller> own) {
  using enum Verdict::Outcome;
  Trace trace;
  Verdict verdict;
  try {
    Experiment experiment(changed(*trial.scenario, trial.settings));
    if (own) experiment.set_controller(std::move(own));
    verdict = judge(experiment, poll, trial.traced ? &trace : nullptr);
  } catch (const InputError& problem) {
    verdict = Verdict::unfinished(refused, problem.what());
  } catch (const DivergenceError& problem) {
    verdict = Verdict::unfinished(diverged, problem.what());
  }
  verdict.trace = std::move(trace);
  return verdict;
}

}  // namespace drivetwin
