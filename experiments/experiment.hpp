#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "drivetwin/engine/simulation.hpp"
#include "drivetwin/experiments/run_settings.hpp"
#include "drivetwin/experiments/scenario.hpp"

namespace drivetwin {

/// A simulation that is set up and edited through dotted keys, and remembers every edit as an
/// event. This is what Python's `Simulation`, the viewer and the command line drive.
///
/// Keys, beside those of `RunSettings` and `Options`:
///   model, drives                       at construction only: a file; a preset, file or "auto"
///   drive.JOINT.preset, drive.JOINT.*   JOINT may be `*`; `drive.JOINT.ideal = true` idealises it
///   controller (or controller.kind)     a new controller with default parameters
///   controller.*                        its parameters
///   target = [..]                       hold these positions
///   target.kind, target.*               a trajectory, which starts when its kind is set
///   surface.NAME.*, push.NAME.*         made on first use; a push that has ended is forgotten
///   push.NAME.trajectory.kind, ...      a trajectory for that push
///   actuator.NAME                       the control of one of the model's own actuators
///   body.NAME.position, .velocity       moves a free body
///   emergency_stop, clear_faults        true acts once
///   calibrate                           a joint's name, or true for all
///   KEY[i]                              one entry of a list
class Experiment {
 public:
  explicit Experiment(Scenario scenario);

  /// Applies the settings together or, on InputError, not at all.
  void set(const Settings& settings);
  void set(std::string_view key, const Value& value) { set({{std::string(key), value}}); }
  /// Applies them at a later time. They are checked now.
  void schedule(double time, const Settings& settings);
  /// A user's own controller. For built-in ones this is the same as setting their keys.
  void set_controller(std::unique_ptr<Controller> controller);
  /// Takes a push out of the scenario, before the first tick.
  void remove_push(std::string_view name);

  [[nodiscard]] Value get(std::string_view key) const;
  /// Declarations and present values of all keys that start with `prefix`.
  [[nodiscard]] std::vector<ParameterInfo> parameters(std::string_view prefix = "") const;

  /// Goes on for `duration`, and fills `log` with this call's samples. If it throws, `log` holds
  /// those so far. `poll` is called every few milliseconds of wall time, and may throw to stop.
  void run(double duration, Log& log, const LogOptions& options = {},
           TickObserver* observer = nullptr, const std::function<void()>& poll = {});
  Log run(double duration, const LogOptions& options = {});
  /// Goes on without a log, applying the events on the way.
  void advance(Tick end, Log* log = nullptr, TickObserver* observer = nullptr);
  /// For users who own the loop: one control period under `command`.
  const Measurement& step(const Command& command);
  /// Back to time zero. Edits of parameters, controller and target are kept, as if made at the
  /// start; pushes and actions made in mid-run are dropped; scheduled events come again.
  void reset();

  /// What has been done so far, edits included: running it gives the same log.
  /// Throws InputError if it involved a user's own controller or `step`, which no file can hold,
  /// unless `without_own_controller` accepts a scenario that leaves those out.
  [[nodiscard]] Scenario scenario(bool without_own_controller = false) const;
  [[nodiscard]] const RunSettings& run_settings() const { return run_settings_; }
  /// What was done to the model and which drives were picked, in sentences for the user.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }
  [[nodiscard]] const Simulation& simulation() const { return *simulation_; }
  const Measurement& measure() { return simulation_->measure(); }

  /// The whole state, for pickling. A user's own controller travels separately.
  [[nodiscard]] std::string to_bytes() const;
  static Experiment from_bytes(std::string_view bytes, std::unique_ptr<Controller> own_controller);

 private:
  struct Entry {
    Event event;
    bool scheduled = false;  // else a live edit
    bool loaded = false;     // with the scenario

    void archive(Archive& a) { a(event, scheduled, loaded); }
  };

  Experiment() = default;
  void archive_scenario(Archive& archive);
  void build();
  Settings apply(const Settings& settings);
  void apply_due_events();
  void check_schedule();
  void drop_loaded_controller_events();
  [[nodiscard]] Experiment without_own_controller();

  Scenario start_;  // without events
  std::vector<Entry> timeline_;
  std::size_t applied_ = 0;  // entries of the timeline
  bool ran_own_controller_ = false;
  RunSettings run_settings_;
  std::vector<std::string> notes_;
  std::shared_ptr<const Robot> robot_;
  std::optional<Simulation> simulation_;
};

}  // namespace drivetwin
