#pragma once

#include <memory>
#include <string_view>

#include "drivetwin/core/archive.hpp"
#include "drivetwin/core/command.hpp"
#include "drivetwin/core/measurement.hpp"
#include "drivetwin/core/parameters.hpp"

namespace drivetwin {

/// What a controller tells the log and the viewer about itself. Zero where it says nothing.
struct ControllerReport {
  explicit ControllerReport(int joints = 0)
      : stiffness_demand(Vector::Zero(joints)), disturbance_estimate(Vector::Zero(joints)) {}

  Vector stiffness_demand;                  // Nm/rad at each link
  Vector disturbance_estimate;              // Nm, the outside torque on each joint
  Matrix3 tip_stiffness = Matrix3::Zero();  // N/m in the world frame, from laws in tip space
  bool collision = false;                   // a collision has been detected
};

/// Turns measurements into commands, once a control period. Only `update` and `clone` are needed.
class Controller {
 public:
  virtual ~Controller() = default;

  /// The name in scenario files; empty for a user's own, which files cannot hold.
  [[nodiscard]] virtual std::string_view kind() const { return ""; }
  /// A copy with the same parameters and the same running state.
  [[nodiscard]] virtual std::unique_ptr<Controller> clone() const = 0;
  virtual void declare(Parameters& /*parameters*/) {}

  /// Checks the parameters against the robot (InputError), derives gains and sizes buffers.
  /// Called on assignment and after every change of a parameter or belief; keeps running state.
  virtual void prepare(RobotModel& /*model*/, double /*period*/) {}
  /// Forgets all running state, and takes over a robot that `m.applied_torque` is holding.
  virtual void reset(const Measurement& /*m*/) {}
  /// Fills in `command`, which arrives cleared. Should not allocate.
  virtual void update(const Measurement& m, Command& command) = 0;
  /// Called after each update, with a report that arrives as the last call left it.
  virtual void report(ControllerReport& /*report*/) const {}
  /// The running state, for pickling. Parameters are restored, and `prepare` called, before this.
  virtual void archive(Archive& /*archive*/) {}

 protected:
  Controller() = default;
  Controller(const Controller&) = default;
  Controller& operator=(const Controller&) = default;
};

}  // namespace drivetwin
