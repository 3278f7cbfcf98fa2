// The C++ interface, for profiling, beside rigid MuJoCo at 1 kHz on the same arm.
// An iteration is one simulated second. bench_twin.py has the ratios to MuJoCo's motor model.

#include <benchmark/benchmark.h>

#include "drivetwin/experiments/experiment.hpp"

namespace drivetwin {
namespace {

Experiment swinging_arm(const Settings& more) {
  Settings settings{{"target.kind", "sine"}, {"target.amplitude", 0.2}, {"target.frequency", 0.5}};
  settings.insert(settings.end(), more.begin(), more.end());
  return Experiment(load_scenario("two_link", settings));
}

void rigid_mujoco(benchmark::State& state) {
  const Mujoco rigid(swinging_arm({}).simulation().mujoco_model());
  rigid.model()->opt.timestep = 1e-3;
  while (state.KeepRunning()) {
    for (int step = 0; step < 1000; ++step) mj_step(rigid.model(), rigid.data());
  }
}

void twin(benchmark::State& state, const Settings& settings, double log_rate = 1000) {
  Experiment experiment = swinging_arm(settings);
  while (state.KeepRunning()) benchmark::DoNotOptimize(experiment.run(1, {log_rate, {}}).size());
}

void load(benchmark::State& state) {
  while (state.KeepRunning()) benchmark::DoNotOptimize(swinging_arm({}).simulation().tick());
}

BENCHMARK(rigid_mujoco);
BENCHMARK_CAPTURE(twin, as_shipped, Settings{});
BENCHMARK_CAPTURE(twin, impedance, Settings{{"controller", "impedance"}});
BENCHMARK_CAPTURE(twin, no_log, Settings{{"controller", "impedance"}}, 0);
BENCHMARK_CAPTURE(twin, on_a_wall,
                  Settings{{"controller", "impedance"},
                           {"target.amplitude", 0.01},
                           {"surface.wall.point", List{1.285, 0, 0}},
                           {"surface.wall.normal", List{-1, 0, 0}}});
BENCHMARK_CAPTURE(twin, switched, Settings{{"drive.*.inverter.kind", "switched"}});
BENCHMARK_CAPTURE(twin, lockstep, Settings{{"stepping", "lockstep"}});
BENCHMARK(load);

}  // namespace
}  // namespace drivetwin

int main(int argc, char** argv) {
  benchmark::SetDefaultTimeUnit(benchmark::kMillisecond);
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
