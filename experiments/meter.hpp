#pragma once

#include <array>
#include <optional>
#include <vector>

#include "drivetwin/engine/simulation.hpp"
#include "drivetwin/experiments/task.hpp"

namespace drivetwin {

/// Rows of time (s), the tip's error (m), contact force (N) and push force (N), for plots.
using Trace = std::vector<std::array<double, 4>>;

/// Works out a task's metrics from every tick. How log samples or calls cut up the run changes
/// nothing but the rounding of sums.
class Meter final : public TickObserver {
 public:
  /// For a run from the simulation's present tick to `end`. It fills `trace`, if there is one.
  Meter(const Task& task, const Simulation& simulation, Tick end, Trace* trace = nullptr);

  void observe(const TickTrace& ticks) override;
  /// `log` is that of the same run, at any rate.
  [[nodiscard]] Metrics metrics(const Log& log) const;

 private:
  /// Forces and distances are kept squared, which saves roots in every tick.
  struct Squares {
    double sum = 0;
    double peak = 0;

    void add(double square);
  };

  /// A straight line through evenly spaced values, by least squares.
  struct Trend {
    double count = 0;
    double mean = 0;
    double scatter = 0;  // the sum of squares about the mean
    double moment = 0;   // the sum of products with the index, about both means

    void add(double value);
    [[nodiscard]] double rms_residual() const;
  };

  void linearise_at(const TickTrace& ticks, int i);
  [[nodiscard]] auto offset_at(const TickTrace& ticks, int i) const;
  [[nodiscard]] bool is_linear_at(const TickTrace& ticks, int i) const;
  void find_errors(const TickTrace& ticks);
  [[nodiscard]] double force_at(const TickTrace& ticks, int i) const;
  void add_to_trace(const TickTrace& ticks);
  void count_forces(const TickTrace& ticks, int first);
  void count_errors(const TickTrace& ticks, int first);
  void count_contact(Tick tick, double force_squared);

  const Simulation& simulation_;
  Task task_;
  Trace* trace_;
  Tick start_;
  Tick steady_start_;
  Tick trace_interval_;
  double demand_;
  Vector3 direction_;  // of the demand, or zero

  // The kinematics of the target, linearised about a pose nearby. A fixed goal has no pose.
  Vector pose_;
  Vector3 goal_;
  Jacobian jacobian_;

  std::array<double, TickTrace::kMostTicks> errors_{};  // squared, of the ticks at hand
  Squares error_, steady_error_, approach_error_;
  double joint_error_ = 0;
  Squares force_, clamping_force_, push_;
  Trend steady_force_;
  Tick last_unsettled_;
  std::optional<Tick> first_touch_;
  Tick last_touch_ = 0;
  int bounces_ = 0;
};

}  // namespace drivetwin
