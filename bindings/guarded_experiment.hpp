#pragma once

#include <atomic>
#include <optional>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include "drivetwin/experiments/experiment.hpp"
#include "measurement.hpp"

namespace drivetwin::python {

/// An Experiment as Python holds it: `Simulation._guarded`. It is reached only through a `Claim`,
/// which keeps out other threads, and the simulation's own controller, while the GIL is away.
class GuardedExperiment {
 public:
  explicit GuardedExperiment(Experiment experiment) : experiment_(std::move(experiment)) {}

  /// Make and destroy it with the GIL held.
  class Claim {
   public:
    explicit Claim(GuardedExperiment& guarded) : guarded_(guarded) {
      if (guarded.user_ == std::this_thread::get_id()) {
        throw std::runtime_error(
            "the simulation is running, so its controller cannot use it; use the measurement");
      }
      if (guarded.user_) throw std::runtime_error("the simulation is in use by another thread");
      guarded.user_ = std::this_thread::get_id();
      guarded.known_time_.store(guarded.experiment_.simulation().time(), std::memory_order_relaxed);
    }
    ~Claim() { guarded_.user_.reset(); }
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;

    Experiment& operator*() const { return guarded_.experiment_; }
    Experiment* operator->() const { return &guarded_.experiment_; }

   private:
    GuardedExperiment& guarded_;
  };

  /// Signals reach only the main thread, so only it is `interruptible`.
  void run(double duration, Log& log, const LogOptions& options, bool interruptible);
  py::object step(py::handle command);
  py::object measure();
  void reset();
  /// Also answers during a run: exactly to its controller, a moment late to other threads.
  [[nodiscard]] double time() const;
  /// The user's own controller, unless the simulation is in use.
  [[nodiscard]] py::handle idle_callable() const;

 private:
  py::object keep(const Measurement& m);
  void warn_of_new_faults(const std::vector<std::uint32_t>& status);

  Experiment experiment_;
  std::optional<std::thread::id> user_;
  std::atomic<double> known_time_ = 0;

  Command command_;
  MeasurementSource measurements_;
  std::optional<Setup> modelled_setup_;  // from which the measurements' model was made
  std::vector<std::uint32_t> reported_faults_;
};

}  // namespace drivetwin::python
