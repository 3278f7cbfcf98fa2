#pragma once

#include <deque>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "drivetwin/viewer/arm.hpp"
#include "drivetwin/viewer/hand.hpp"
#include "drivetwin/viewer/show.hpp"

namespace drivetwin::viewer {

/// A live experiment and all that a user can do to it. It needs no window.
/// Whatever the simulation throws passes through, and leaves the run paused.
class LiveRun : public Show {
 public:
  explicit LiveRun(std::shared_ptr<Experiment> experiment);
  /// On an experiment that outlives the run.
  explicit LiveRun(Experiment& experiment)
      : LiveRun(std::shared_ptr<Experiment>(&experiment, [](Experiment*) {})) {}

  void advance(double seconds) override;
  void step() override;
  void reset() override;
  void seek(double moment) override;

  [[nodiscard]] double time() const override;
  [[nodiscard]] Range span() const override;
  [[nodiscard]] int arm_count() const override { return static_cast<int>(arms_.size()); }
  [[nodiscard]] Frame frame(int index) const override;
  [[nodiscard]] const Recording& recording(int index) const override;
  [[nodiscard]] const Simulation& simulation(int index) const override;

  [[nodiscard]] Arm& arm(int index) { return arms_[index]; }
  [[nodiscard]] const Arm& arm(int index) const { return arms_[index]; }
  /// Adds a copy of the first arm under a contrasting controller, or takes it away.
  void set_side_by_side(bool on);
  /// Like any edit, it returns from the past.
  void choose_controller(int index, const std::string& choice);
  /// The mode to try next, for a user who has dragged the arm and never changed its controller.
  [[nodiscard]] std::optional<std::string> suggestion() const;
  /// Edits every arm.
  void set(const Settings& settings);

  void grab(const Pick& pick);
  void drag(const Ray& cursor);
  void release();
  [[nodiscard]] bool is_dragging() const { return hand_.has_value(); }

  /// Down on the tip, with `tap_force` for `kTapTime`.
  void tap();
  void toggle_weight();
  /// Lobs the body named `ball` at the last link.
  void throw_ball();
  [[nodiscard]] bool has_ball() const;

  /// From time zero until now. A user's own controller is left out.
  [[nodiscard]] Scenario scenario(int index) const;
  void export_csv(int index, const std::filesystem::path& path) const;

  static constexpr double kTapTime = 0.05;  // s
  double hand_limit;                        // N
  double tap_force;                         // N
  double weight;                            // kg
  /// Wall time that one `advance` may take. Physics that needs more falls behind the clock. s
  double work_limit = 0.1;

 private:
  [[nodiscard]] Tick now() const;
  [[nodiscard]] std::string new_push_name(std::string_view stem);
  void run_to(Tick end);
  void follow_hand(double seconds);
  void resume();

  std::deque<Arm> arms_;
  Figure figure_;
  std::optional<Hand> hand_;
  std::optional<double> cursor_;  // a moment in the past that is being shown
  Settings surfaces_back_;        // puts those that were dragged where they were
  double owed_ticks_ = 0;
  int push_count_ = 0;
};

}  // namespace drivetwin::viewer
