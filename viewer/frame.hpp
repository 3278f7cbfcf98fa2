#pragma once

#include <optional>
#include <string>
#include <vector>

#include "drivetwin/engine/simulation.hpp"
#include "drivetwin/viewer/recording.hpp"

namespace drivetwin::viewer {

/// The spring from a point of a body to the cursor.
struct Grip {
  Attachment where;
  Vector3 origin;  // where that point was when it was grabbed
  Vector3 anchor;
  /// Where the spring is stretched from, if not from the point as it moves.
  std::optional<Vector3> base;
};

/// All that is drawn of one robot and its surroundings at one moment.
struct Frame {
  explicit Frame(const Simulation& simulation);

  /// Takes the pose, the target and the controller's report from a log, as far as it has them.
  void read(const Recording& recording, const Robot& robot, double moment);

  double time;
  List pose;  // all of MuJoCo's coordinates
  Vector target;
  std::string controller;  // among the choices; a log does not say
  ControllerReport report;
  std::vector<Surface> surfaces;
  std::vector<PointForce> pushes;
  std::vector<PointForce> contacts;
  std::optional<Grip> grip;
  double weight = 0;  // kg, hung on the tip
};

/// The box that stands for a surface. One without a size is cut off to suit the robot's reach.
struct Slab {
  Slab(const Surface& surface, double reach);

  Vector3 centre;
  Eigen::Matrix<double, 3, 3, Eigen::RowMajor> axes;
  Vector3 half_size;
};

}  // namespace drivetwin::viewer
