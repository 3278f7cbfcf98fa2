#include "drivetwin/experiments/batch.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <map>

namespace drivetwin {
namespace {

using Outcome = Verdict::Outcome;
using namespace std::chrono_literals;

std::shared_ptr<const Scenario> shared(std::string_view name, const Settings& overrides) {
  return std::make_shared<const Scenario>(self_contained(load_scenario(name, overrides)));
}

/// In contact from the start, under every controller.
std::vector<Trial> mixed_trials() {
  const auto press = shared("press", {{"duration", 0.05},
                                      {"task.steady_start", Value()},
                                      {"surface.table.point", List{0, 0, -0.1323}}});
  std::vector<Trial> trials;
  for (const char* kind : {"pid", "impedance", "stiffness", "admittance", "cartesian"}) {
    for (const double seed : {0, 1, 2}) {
      trials.push_back({press, {{"controller", kind}, {"seed", seed}}, true});
    }
  }
  return trials;
}

std::map<std::size_t, Verdict> finish(const std::vector<Trial>& trials, unsigned workers) {
  Batch batch(trials, workers);
  std::map<std::size_t, Verdict> verdicts;
  while (verdicts.size() < trials.size()) {
    for (auto& found : batch.collect(1ms)) EXPECT_TRUE(verdicts.insert(found).second);
  }
  return verdicts;
}

bool same_bits(const Metrics& a, const Metrics& b) { return std::memcmp(&a, &b, sizeof a) == 0; }

TEST(Batch, GivesEachTrialTheVerdictThatItGetsAlone) {
  const std::vector<Trial> trials = mixed_trials();
  const auto verdicts = finish(trials, 4);
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const Verdict alone = run_trial(trials[i]);
    EXPECT_GT(alone.metrics.peak_force, 0) << alone.reason;
    EXPECT_TRUE(same_bits(verdicts.at(i).metrics, alone.metrics)) << i;
    EXPECT_EQ(verdicts.at(i).trace, alone.trace);
  }
  EXPECT_FALSE(same_bits(verdicts.at(0).metrics, verdicts.at(1).metrics));
}

TEST(Batch, ABadTrialSpoilsNoOther) {
  std::vector<Trial> trials = mixed_trials();
  trials.resize(3);
  trials[1].settings = {{"payload", -1.0}};
  const auto verdicts = finish(trials, 2);
  EXPECT_EQ(verdicts.at(1).outcome, Outcome::refused);
  EXPECT_NE(verdicts.at(1).reason.find("payload"), std::string::npos);
  EXPECT_TRUE(std::isnan(verdicts.at(1).metrics.energy));
  EXPECT_TRUE(std::isfinite(verdicts.at(2).metrics.energy));
}

TEST(Batch, StopAbandonsEndlessRunsAndKeepsFinishedOnes) {
  const auto arm = shared("two_link", {{"duration", 1e7}});
  Batch batch({{arm, {}}, {arm, {{"duration", 0.01}}}, {arm, {}}, {arm, {}}}, 2);
  Batch::Finished finished;
  while (finished.empty()) finished = batch.collect(1ms);
  batch.stop();
  EXPECT_EQ(finished.at(0).first, 1);
  EXPECT_TRUE(batch.collect(1h).empty());
}

TEST(Meter, DoesNotDependOnTheLogRate) {
  const auto measure = [](double rate) {
    Experiment experiment(load_scenario("collision"));
    Meter meter(experiment.run_settings().task, experiment.simulation(), to_ticks(0.7));
    Log log;
    experiment.run(0.7, log, {rate, {"time"}}, &meter);
    return meter.metrics(log);
  };
  const Metrics unlogged = measure(0);
  EXPECT_GT(unlogged.peak_force, 100);
  const Metrics logged = measure(777);
  for (const auto& [name, value, unit, description] : kMetrics) {
    if (logged.*value == unlogged.*value) continue;
    EXPECT_NEAR(logged.*value / unlogged.*value, 1, 1e-12) << name;
  }
}

}  // namespace
}  // namespace drivetwin
