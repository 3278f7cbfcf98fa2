#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "drivetwin/core/controller.hpp"
#include "drivetwin/engine/drive/drives.hpp"
#include "drivetwin/engine/setup.hpp"

namespace drivetwin {

/// Owns a polymorphic object, and clones it when it is copied.
template <class T>
struct Cloning : std::unique_ptr<T> {
  Cloning() = default;
  Cloning(const Cloning& other) : std::unique_ptr<T>(other ? other->clone() : nullptr) {}
  Cloning(Cloning&&) = default;
  Cloning& operator=(Cloning&&) = default;
  using std::unique_ptr<T>::operator=;
  ~Cloning() = default;
};

/// The computer that runs the controller, and its link to the drives.
class Host {
 public:
  explicit Host(int joints);

  void configure(const Options& options, bool noisy);
  /// `fresh`: it has no running state yet.
  void set_controller(std::unique_ptr<Controller> next, bool fresh);
  /// The controller's next command may differ from the last by a step, which is to be faded.
  void expect_jump() { jump_expected_ = true; }
  /// The step in torque that is due to an edit of the running law, which `edited` is a copy of.
  /// Empty where only the next command can tell.
  [[nodiscard]] std::optional<Vector> jump_of_edit(const Controller& edited, RobotModel& model,
                                                   RobotModel& edited_model) const;
  /// Adds `jump` to the torque and lets go of it smoothly, in place of the jump that was expected.
  void fade(Tick tick, const Vector& jump);
  /// After a fault: the controller starts afresh, from the torque that the drives now give.
  void restart_from(const Drives& drives);
  void override_command(const Command& command);

  /// Reads the sensors and the target, at a control tick.
  void measure(Tick tick, Drives& drives, const Lanes& tool_force);
  void sample_target(Tick tick, Drives& drives);
  [[nodiscard]] Vector target_at(Tick tick) const;
  /// Runs the controller, and sends its command.
  void control(Tick tick, RobotModel& model, Drives& drives);
  /// Hands the drives the commands that have arrived. Returns the tick of the next arrival.
  Tick deliver(Tick tick, Drives& drives);
  void archive(Archive& a);

  Tick period = 0;
  Tick last_control_tick = -1;
  Measurement measurement;
  ControllerReport report;
  Cloning<Controller> controller;
  std::shared_ptr<const Trajectory> target;
  Tick target_start = 0;
  Vector target_origin;

 private:
  struct InFlight {
    Tick arrival = 0;
    Command command;

    void archive(Archive& a) { a(arrival, command); }
  };

  void run_controller();
  void check(const Command& command, bool from_user) const;
  [[nodiscard]] Vector jump_from_last(const Command& command, const RobotModel& model) const;
  void hand_over(Tick tick, const RobotModel& model);
  void send(Tick tick, Drives& drives);

  HostLink link_;
  int seed_ = 0;
  NoiseStreams wrist_streams_;
  double wrist_noise_ = 0;

  Command command_;
  Command last_command_;
  Command override_;
  bool overridden_ = false;
  bool controller_is_fresh_ = true;
  bool jump_expected_ = false;

  /// Three lags in a row, whose last is added to the torque. A jump goes into all three.
  std::array<Vector, 3> fade_;
  double fade_gain_ = 1;
  Tick fade_length_ = 0;
  Tick fade_end_ = 0;

  std::vector<InFlight> in_flight_;  // a ring, which grows only when it is full
  std::size_t oldest_ = 0;
  std::size_t flying_ = 0;
};

}  // namespace drivetwin
