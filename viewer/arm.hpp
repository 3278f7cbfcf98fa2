#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "drivetwin/viewer/figure.hpp"
#include "drivetwin/viewer/history.hpp"
#include "drivetwin/viewer/pull.hpp"

namespace drivetwin::viewer {

/// One running experiment, with its past and the pulls that have been made on it.
class Arm {
 public:
  explicit Arm(std::shared_ptr<Experiment> experiment);

  void advance(Tick end);
  void reset();
  /// One of `controller_choices`, or the user's own. Each keeps the gains that it last had.
  void choose_controller(const std::string& choice);
  /// Begins a pull, follows the cursor, or with nothing ends it.
  void hold(const std::optional<Grip>& grip);

  [[nodiscard]] Experiment& experiment() const { return *experiment_; }
  [[nodiscard]] const Simulation& simulation() const { return experiment_->simulation(); }
  [[nodiscard]] std::string controller() const;
  [[nodiscard]] bool has_own_controller() const;
  [[nodiscard]] bool has_switched() const { return own_controller_ || !gains_.empty(); }
  [[nodiscard]] Frame present() const;
  [[nodiscard]] History& history() { return history_; }
  [[nodiscard]] const History& history() const { return history_; }
  /// The last pull under each controller, newest last.
  [[nodiscard]] const std::vector<Pull>& pulls() const { return pulls_; }

  double weight = 0;  // kg: the part of the payload that was hung on in the viewer

 private:
  void begin_pull();
  void sample_pull(const Frame& frame);

  std::shared_ptr<Experiment> experiment_;
  History history_;
  Figure figure_;
  std::optional<Grip> grip_;
  std::vector<Pull> pulls_;
  std::map<std::string, Settings> gains_;  // by kind of controller
  std::unique_ptr<Controller> own_controller_;
};

}  // namespace drivetwin::viewer
