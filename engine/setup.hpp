#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "drivetwin/core/drive.hpp"
#include "drivetwin/core/robot_model.hpp"
#include "drivetwin/core/trajectory.hpp"

namespace drivetwin {

/// The network between controller and drives.
struct HostLink {
  double delay = 0;
  double jitter = 0;
  double loss = 0;

  void declare(Parameters& p);
  bool operator==(const HostLink&) const = default;
};

/// Settings of the simulation as a whole. Units and meanings are in the declarations, setup.cpp.
struct Options {
  enum class Stepping { automatic, lockstep };

  int seed = 0;
  Stepping stepping = Stepping::automatic;
  double control_rate = 1000;
  double handover_time = 0.3;
  double payload = 0;
  std::string tip;
  List gravity;
  List start_position;
  List start_velocity;
  double wrist_sensor_noise = 0.1;
  HostLink host;
  Belief belief;

  void declare(Parameters& p);
  bool operator==(const Options&) const = default;
};

/// A compliant half-space or slab that every colliding geom on a moving body can touch.
struct Surface {
  std::string name;
  bool enabled = true;
  List point{0, 0, 0};
  List normal{0, 0, 1};
  double stiffness = 1e5;
  std::optional<double> damping;
  double friction = 0.3;
  List size;
  List tangent;
  double wave_amplitude = 0;
  double wave_length = 0.1;
  std::optional<double> mass;
  List color;

  /// Columns: the first tangent, the second, and the normal.
  [[nodiscard]] Matrix3 axes() const;
  void declare(Parameters& p);
  void validate() const;
  bool operator==(const Surface&) const = default;
};

/// An outside force: constant, along a trajectory, or from a spring to an anchor.
struct Push {
  std::string name;
  std::string at;
  List point;
  List force;
  List torque;
  double start = 0;
  std::optional<double> duration;
  List anchor;
  double stiffness = 0;
  double damping = 0;
  std::optional<double> limit;
  /// Moves the anchor if there is one; else it is the joint torques if set, or else the force.
  std::shared_ptr<const Trajectory> trajectory;

  /// The value that the trajectory starts from.
  [[nodiscard]] Vector trajectory_origin(int joints) const;
  [[nodiscard]] bool ended_by(double time) const;
  void declare(Parameters& p);
  void validate() const;
  bool operator==(const Push&) const = default;
};

/// All that describes the plant, apart from its MuJoCo model.
struct Setup {
  Options options;
  std::vector<Drive> drives;  // one for each of the robot's joints
  std::vector<Surface> surfaces;
  std::vector<Push> pushes;
};

}  // namespace drivetwin
