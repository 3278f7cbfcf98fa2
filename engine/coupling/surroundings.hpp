#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "drivetwin/core/clock.hpp"
#include "drivetwin/engine/coupling/interactions.hpp"
#include "drivetwin/engine/coupling/surface_shape.hpp"
#include "drivetwin/engine/robot.hpp"
#include "drivetwin/engine/setup.hpp"

namespace drivetwin {

/// The surfaces and pushes of a setup. Turns them into points for the coming step.
class Surroundings {
 public:
  /// The step that the points are for. MuJoCo's data must hold its kinematics, its factorised
  /// inertia and, if `lead` is not zero, its velocities.
  struct Step {
    const mjModel& m;
    mjData& d;
    std::span<const int> dofs;  // MuJoCo's dofs that make up the space
    const Lanes* velocity;      // in that space
    Tick tick;
    double lead;  // s: the Jacobians are for this much later, the middle of a long step
    int tool;     // the weld group that carries the wrist sensor
  };

  Surroundings(const Robot& robot, const Setup& setup);

  /// Keeps the motion of surfaces that go on.
  void take_state(const Surroundings& before);
  /// Brings the set of active pushes up to date. Returns the tick at which it next changes.
  Tick update_pushes(Tick tick);

  /// Finds the contacts of the robot, or of loose objects, with a gap under `margin`, and takes
  /// their history from those that `points` held. Needs only kinematics.
  void find_contacts(const mjModel& m, const mjData& d, bool on_robot, double margin,
                     Interactions& points);
  /// Adds the active pushes, and gives every point its Jacobian.
  void complete(const Step& step, bool on_robot, Interactions& points);
  /// The active pushes' torques on the joints, and their rates of change. False if there are none.
  bool joint_torques(Tick tick, double lead, Vector& torque, Vector& rate);

  [[nodiscard]] bool has_point_pushes() const { return point_pushes_ > 0; }
  [[nodiscard]] bool has_moving_pushes() const { return moving_pushes_; }
  [[nodiscard]] bool has_pushes() const { return !active_.empty(); }
  /// Whether a loose object is within `margin` of a surface, and `moves` says that it matters.
  template <class Predicate>
  bool loose_object_near(const mjModel& m, const mjData& d, double margin, Predicate moves) {
    return std::ranges::any_of(loose_geoms_, [&](int geom) {
      return moves(m.geom_bodyid[geom]) && is_near(m, d, geom, margin);
    });
  }
  /// Whether a finger is pushed, or within `margin` of a surface.
  bool reach_fingers(const mjModel& m, const mjData& d, double margin);
  /// m/s
  [[nodiscard]] double fastest_surface() const;

  DRIVETWIN_INLINE void move_surfaces() {
    for (SurfaceState& surface : surfaces) {
      surface.velocity += surface.acceleration * kTickPeriod;
      surface.offset += surface.velocity * kTickPeriod;
    }
  }

  std::vector<SurfaceState> surfaces;  // in the setup's order

 private:
  struct Source {
    Push push;
    Attachment where;
    bool on_robot = true;
    bool on_finger = false;
    Tick start = 0;
    Tick end = 0;
    Vector value, rate, acceleration;  // of its force, anchor or torque

    void sample(Tick tick, double lead);
  };

  bool is_near(const mjModel& m, const mjData& d, int geom, double margin);
  void add_push(const Step& step, Source& source, Interactions& points) const;
  void find_jacobian(const Step& step, int body, const Vector3& position, const Matrix3& axes);
  void add_jacobian(const Step& step, Point& point, Interactions& points);

  std::vector<std::pair<int, SurfaceShape>> shapes_;  // of the enabled surfaces
  std::vector<int> robot_geoms_;
  std::vector<int> finger_geoms_;  // some of those
  std::vector<int> loose_geoms_;
  std::vector<Source> sources_;
  std::vector<int> active_;
  int point_pushes_ = 0;
  bool moving_pushes_ = false;
  Tick next_change_ = 0;

  // Scratch.
  std::vector<Touch> touches_;
  std::vector<ContactPoint> earlier_contacts_;
  std::vector<PushPoint> earlier_pushes_;
  Eigen::Matrix<double, 3, Eigen::Dynamic, Eigen::RowMajor> jacobian_, rate_, response_;
};

}  // namespace drivetwin
