#pragma once

#include <memory>
#include <string>
#include <vector>

#include "drivetwin/core/controller.hpp"
#include "drivetwin/core/trajectory.hpp"
#include "drivetwin/engine/log.hpp"
#include "drivetwin/engine/robot.hpp"
#include "drivetwin/engine/setup.hpp"
#include "drivetwin/engine/tick_observer.hpp"

namespace drivetwin {

/// A force on the robot and where it acts, in the world frame.
struct PointForce {
  Vector3 position;
  Vector3 force;
};

/// A robot, its drives and its controller, from static equilibrium at tick zero onwards.
/// Until the first tick, every change builds that equilibrium anew. It is a value: copies are
/// deep and go on bit for bit. One thread at a time may use it.
class Simulation {
 public:
  Simulation(std::shared_ptr<const Robot> robot, Setup setup);
  Simulation(const Simulation& other);
  Simulation(Simulation&& other) noexcept;
  Simulation& operator=(Simulation other) noexcept;
  ~Simulation();

  /// Applies all changes together or, on InputError, none. A null controller or target stays.
  /// With `same_law` the controller is an edited clone of the present one and keeps its state.
  struct Change {
    Setup setup;
    std::unique_ptr<Controller> controller;
    bool same_law = false;
    std::unique_ptr<Trajectory> target;
    bool same_path = false;  // the target is an edited clone: it keeps its origin and clock
  };
  void apply(Change change);
  /// Before the first tick it takes effect at once; later the torque is handed over smoothly.
  void set_controller(std::unique_ptr<Controller> controller);
  void set_target(std::unique_ptr<Trajectory> target);
  /// Swaps the object alone, with no preparing, reset or handover.
  std::unique_ptr<Controller> exchange_controller(std::unique_ptr<Controller> controller);

  void emergency_stop();
  void clear_faults();
  /// Starts the encoder-zero calibration. The joint must be free to move and unloaded.
  void calibrate(int joint);
  /// Commands one of the model's own actuators, by MuJoCo's control index.
  void set_control(int index, double value);
  /// Moves a body that has a free joint, in the world frame. An empty list leaves that part.
  void place_body(int body, const List& position, const List& velocity);

  /// An empty log for the ticks from now to `end`. Pass it to `advance`, then to `close_log`.
  [[nodiscard]] Log open_log(const LogOptions& options, Tick end);
  void close_log(Log& log) const;
  /// Runs up to the tick `end`. If the controller throws, the state stays valid at that tick.
  void advance(Tick end, Log* log = nullptr, TickObserver* observer = nullptr);
  /// Sends `command` in place of the controller's at the next control tick.
  void override_command(const Command& command);
  /// What a controller would be handed now. Its `model` points into this simulation.
  const Measurement& measure();
  /// Counts later changes as made in mid-run, though no tick may have passed.
  void begin();

  [[nodiscard]] Tick tick() const;
  [[nodiscard]] double time() const { return to_seconds(tick()); }
  [[nodiscard]] bool has_begun() const;
  [[nodiscard]] Tick control_period() const;
  [[nodiscard]] const Robot& robot() const;
  [[nodiscard]] const Setup& setup() const;
  [[nodiscard]] Controller* controller() const;
  [[nodiscard]] const Trajectory* target() const;
  [[nodiscard]] const ControllerReport& report() const;
  /// The controllers' belief. Using it does not disturb the run.
  [[nodiscard]] RobotModel& believed_model() const;
  [[nodiscard]] Attachment tip() const;

  /// The present value of any log channel.
  [[nodiscard]] List read(std::string_view channel) const;
  /// Stored terms as they stand; the others summed from the start.
  [[nodiscard]] Energy energy() const;
  /// The plant's MuJoCo model, with its payload. The reference lasts until the next change.
  [[nodiscard]] const mjModel& mujoco_model() const;
  /// Writes the present state and applied forces into data of that model, ready for mj_forward.
  void copy_state_to(mjData& data) const;
  /// The present reading of one of the model's own sensors.
  [[nodiscard]] List sensor(std::string_view name) const;
  /// Contacts of the robot with surfaces and geoms, and the pushes, as of the last tick.
  [[nodiscard]] std::vector<PointForce> contacts() const;
  [[nodiscard]] std::vector<PointForce> pushes() const;
  /// How far a surface with mass has moved along its normal. m
  [[nodiscard]] double surface_offset(int surface) const;

  /// The running state. To restore it, first bring a simulation to the same setup.
  void archive(Archive& archive);
  /// Differs between builds that cannot read each other's archives.
  static std::string archive_layout();
  /// For restoring: sets the clock, so that a past change can be applied again.
  void skip_to(Tick tick);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace drivetwin
