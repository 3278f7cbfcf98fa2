#pragma once

#include <optional>
#include <vector>

#include "drivetwin/viewer/camera.hpp"
#include "drivetwin/viewer/frame.hpp"

namespace drivetwin::viewer {

/// What lies under the cursor.
struct Pick {
  enum class Kind { link, loose_body, surface, target };

  Kind kind = Kind::link;
  Vector3 point = Vector3::Zero();
  Vector3 drag_normal = Vector3::UnitY();  // of the plane in which the cursor then moves
  Attachment where;                        // on a link or loose body
  int surface = 0;
};

/// A direction in which a point can give way, and the stiffness demanded along it.
struct StiffnessAxis {
  Vector3 direction;
  double stiffness = 0;  // N/m
};

/// A copy of the plant's model that can be posed freely, with the geometry that the viewer needs.
class Figure {
 public:
  explicit Figure(const Simulation& simulation);

  void pose(const List& coordinates);
  /// The frame's pose, with the driven joints at these positions.
  void pose(const Frame& frame, const Vector& joint_positions);

  [[nodiscard]] mjModel& model() const { return *mujoco_.model(); }
  [[nodiscard]] mjData& data() const { return *mujoco_.data(); }
  [[nodiscard]] bool is_link(int body) const { return is_link_[body]; }
  [[nodiscard]] const Attachment& tip() const { return tip_; }
  [[nodiscard]] Vector3 position(const Attachment& where) const { return where.position(data()); }
  [[nodiscard]] Vector3 base() const { return position({model().body_rootid[tip_.body]}); }
  /// A point of the arm to take hold of: near the tip, and clear of what is drawn there.
  [[nodiscard]] Vector3 handhold() const;
  /// The length of the chain up to the tip, and a push that the drives hold with ease. m, N
  [[nodiscard]] double reach() const { return reach_; }
  [[nodiscard]] double firm_push() const { return firm_push_; }
  /// Of the driven joints.
  [[nodiscard]] std::vector<Vector3> joint_axes() const;
  /// The common axis of a robot that moves in a plane.
  [[nodiscard]] std::optional<Vector3> plane_normal() const;

  /// Corners of a box around each of the robot's geoms, and the circle that a lone joint sweeps.
  [[nodiscard]] std::vector<Vector3> outline() const;
  /// The nearest thing along a ray that can be dragged, unless scenery hides it.
  [[nodiscard]] std::optional<Pick> pick(const Ray& ray, const Frame& frame) const;
  /// From a force at a point to its deflection, if the controller got what it demands. m/N
  [[nodiscard]] std::optional<Matrix3> compliance(const Attachment& where,
                                                  const ControllerReport& report) const;
  /// At the tip, stiffest first. Directions in which it cannot move are left out.
  [[nodiscard]] std::vector<StiffnessAxis> stiffness_axes(const ControllerReport& report) const;
  /// The force at a point that best explains these joint torques.
  [[nodiscard]] Vector3 force_from(const Vector& torques, const Attachment& where) const;
  /// Joint positions near `start`, and within the limits, that bring the tip closest to `goal`.
  Vector reach_for(const Vector3& goal, const Frame& frame, Vector start);

 private:
  [[nodiscard]] Jacobian jacobian(const Attachment& where) const;
  /// From each driven joint to the tip, stretched out; zero for one that does not move it.
  [[nodiscard]] List levers() const;

  Mujoco mujoco_;
  std::vector<int> joints_;
  std::vector<bool> is_link_;
  Attachment tip_;
  double reach_ = 1;
  double firm_push_ = 1;
};

/// The nearest of 1, 2, 5, 10, 20 and so on.
double round_figure(double value);

}  // namespace drivetwin::viewer
