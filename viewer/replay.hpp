#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "drivetwin/experiments/experiment.hpp"
#include "drivetwin/viewer/figure.hpp"
#include "drivetwin/viewer/show.hpp"

namespace drivetwin::viewer {

/// A log played back on the model that it was run on. Nothing is simulated.
class Replay : public Show {
 public:
  /// Throws InputError if the log does not fit the scenario's robot.
  Replay(const Scenario& scenario, LogTable log, std::string name);

  void advance(double seconds) override;
  void step() override;
  void reset() override;
  void seek(double moment) override;

  [[nodiscard]] double time() const override { return time_; }
  [[nodiscard]] Range span() const override;
  [[nodiscard]] Frame frame(int arm) const override;
  [[nodiscard]] const Recording& recording(int /*arm*/) const override { return recording_; }
  [[nodiscard]] const Simulation& simulation(int /*arm*/) const override {
    return experiment_.simulation();
  }

 private:
  /// What the log does not hold, and the scenario's events tell.
  struct Props {
    std::vector<Surface> surfaces;
    Attachment pushed;
    double weight = 0;
  };

  void check_log() const;
  void apply(const Settings& settings, Props& props) const;

  Experiment experiment_;
  Recording recording_;
  mutable Figure figure_;
  std::map<double, Props> props_;  // by the time from which they hold
  double time_ = 0;
};

/// On the scenario that is named, or for an empty name the one that was saved beside the log.
std::unique_ptr<Replay> open_log(const std::filesystem::path& csv, const std::string& scenario);

}  // namespace drivetwin::viewer
