#include "drivetwin/experiments/trial.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "drivetwin/experiments/keys.hpp"

namespace drivetwin {
namespace {

bool names_an_entry(std::string_view key) {
  return key.ends_with(']') && key.find('[') != std::string_view::npos && !is_task_table(key);
}

std::string_view list_of(std::string_view key) { return key.substr(0, key.rfind('[')); }

void set_entry(Settings& settings, std::string_view key, const Value& value) {
  const std::string_view name = list_of(key);
  const auto found = std::ranges::find(settings, name, &Settings::value_type::first);
  List* list = found == settings.end() ? nullptr : std::get_if<List>(&found->second);
  if (list == nullptr) throw InputError("{}: first give {} a list of values", key, name);
  std::size_t index = 0;
  const auto parsed = std::from_chars(key.data() + name.size() + 1, &key.back(), index);
  if (parsed.ec != std::errc() || parsed.ptr != &key.back() || index >= list->size()) {
    throw InputError("{}: {} has {} entries, counted from 0", key, name, list->size());
  }
  const double* number = std::get_if<double>(&value);
  if (number == nullptr) throw InputError("{} = {}: must be a number", key, to_text(value));
  (*list)[index] = *number;
}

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
  Settings whole;
  Settings entries;
  for (const auto& setting : settings) {
    std::erase_if(entries,
                  [&](const auto& entry) { return list_of(entry.first) == setting.first; });
    (names_an_entry(setting.first) ? entries : whole).push_back(setting);
  }
  if (find_value(whole, "model") != nullptr) scenario.model = nullptr;
  overlay(scenario.settings, whole);
  drop_controller_events(scenario.events, whole);
  for (const auto& [key, value] : entries) set_entry(scenario.settings, key, value);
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
