#pragma once

#include <span>
#include <vector>

#include "drivetwin/engine/coupling/fingers.hpp"
#include "drivetwin/engine/coupling/long_step.hpp"
#include "drivetwin/engine/coupling/lookout.hpp"
#include "drivetwin/engine/coupling/surroundings.hpp"
#include "drivetwin/engine/drive/block.hpp"
#include "drivetwin/engine/energy.hpp"

namespace drivetwin {

/// Everything beyond the gears: MuJoCo's bodies, surfaces and pushes. In each tick it turns the
/// torques on the links into their accelerations. The blocks own the driven joints' positions and
/// velocities; MuJoCo's data owns all other coordinates.
///
/// Time is cut into steps. In a lockstep one, MuJoCo integrates every tick. In a long one the
/// ticks use a `LongStep`, and loose objects and fingers take a single MuJoCo step at its end.
class Mechanism {
 public:
  Mechanism(const Robot& robot, const Setup& setup);

  /// Takes new settings between steps. Throws InputError before it changes anything.
  void configure(const Setup& setup, const Vector& armature, Surroundings surroundings);
  /// Takes over the coordinates that no drive owns, and the controls, before a run starts.
  void take_loose_state(const Mechanism& other);

  /// What the drives need in order to start.
  struct Stance {
    Vector position, velocity, holding_torque, inertia, least_inertia;
  };
  Stance stance(const Options& options);

  /// Chooses the kind of the step that starts at `tick`, and its end.
  void begin_step(Tick tick, std::span<Block> blocks);
  /// At `step_end`, or earlier if something is about to change.
  void end_step(Tick tick, std::span<const Block> blocks);
  [[nodiscard]] Tick step_end() const { return step_end_; }
  [[nodiscard]] bool in_lockstep() const { return lockstep_; }

  /// One tick of a lockstep step.
  void step_with_mujoco(Tick tick, std::span<Block> blocks);
  /// One tick of a long step.
  template <std::size_t kBlocks>
  DRIVETWIN_INLINE void step_alone(std::span<Block, kBlocks> blocks);

  void set_control(Tick tick, int index, double value);
  void place_body(int body, const List& position, const List& velocity);

  /// Adds the links' terms. Leaves the state as it was.
  void account(Energy& energy, std::span<const Block> blocks) const;
  void copy_state_to(mjData& data, std::span<const Block> blocks) const;
  void read_pose(double* pose, std::span<const Block> blocks) const;
  [[nodiscard]] const mjModel& model() const { return *mujoco_.model(); }
  [[nodiscard]] const Attachment& tip() const { return tip_; }
  [[nodiscard]] const Interactions& robot_points() const { return robot_points_; }
  [[nodiscard]] const Interactions& loose_points() const { return loose_points_; }
  [[nodiscard]] const Surroundings& surroundings() const { return surroundings_; }
  void archive(Archive& a);

  /// A force of one of MuJoCo's geoms on the robot.
  struct GeomContact {
    Lanes position, force;
  };
  std::vector<GeomContact> geom_contacts;
  SceneSignals now;
  SceneSignals peak;
  Lanes tool_force;

 private:
  void load_links(std::span<const Block> blocks, double velocity_lead) const;
  Tick choose_length(Tick tick);
  void begin_long_step(Tick tick, std::span<Block> blocks);
  void load_joint_pushes(Tick tick, double lead);
  [[nodiscard]] double closing_distance(Tick ticks) const;
  [[nodiscard]] double contacts_hold_for() const;
  void step_mujoco(Tick tick, bool with_robot);
  [[nodiscard]] double distance(int dof) const;
  void book_work(std::span<const int> dofs);
  void apply_points(Tick tick, double h, bool with_robot);
  void sum_geom_contacts();

  const Robot* robot_;
  Mujoco mujoco_;
  std::vector<int> dofs_;  // of the driven joints
  std::vector<int> all_dofs_;
  std::vector<int> robot_dofs_;  // of the trees that have a drive
  bool has_loose_objects_ = false;
  bool always_lockstep_ = false;
  Attachment tip_;
  Vector armature_;
  Vector torque_scale_;
  double payload_ = -1;

  Surroundings surroundings_;
  Lookout lookout_;
  Fingers fingers_;
  LongStep long_step_;
  Interactions robot_points_;
  Interactions loose_points_;

  Tick step_start_ = 0;
  Tick step_end_ = 0;
  bool lockstep_ = false;
  bool has_joint_pushes_ = false;
  std::vector<Lanes> joint_push_, joint_push_rate_;  // Nm, and Nm a tick
  Vector constraint_force_;                          // of the last MuJoCo step
  double constraint_work_ = 0;
  double passive_work_ = 0;
  double joint_push_work_ = 0;

  // Scratch, four dofs to an element.
  std::vector<Lanes> torque_, acceleration_, velocity_;
  Vector push_torque_, push_torque_rate_, earlier_velocity_;
  Eigen::Matrix<double, 3, Eigen::Dynamic, Eigen::RowMajor> tip_jacobian_;
};

template <std::size_t kBlocks>
DRIVETWIN_INLINE void Mechanism::step_alone(std::span<Block, kBlocks> blocks) {
  const std::size_t count = blocks.size();
  Lanes* torque = torque_.data();
  Lanes* acceleration = acceleration_.data();
  Lanes* velocity = velocity_.data();
  for (std::size_t k = 0; k < count; ++k) torque[k] = blocks[k].link_torque + joint_push_[k];
  const bool has_points = !robot_points_.empty();
  if (has_points) {
    robot_points_.load_pushes(torque);
    robot_points_.load_contacts(torque);
  }
  long_step_.accelerate(static_cast<int>(count), torque, acceleration);
  if (has_points) robot_points_.solve(kTickPeriod, surroundings_.surfaces, acceleration);
  for (std::size_t k = 0; k < count; ++k) {
    blocks[k].link_acceleration = acceleration[k];
    velocity[k] = blocks[k].now.link_velocity + acceleration[k] * kTickPeriod;
  }
  now.tip_position += long_step_.advance(velocity);
  surroundings_.move_surfaces();
  if (!has_points && !has_joint_pushes_) return;

  robot_points_.advance(kTickPeriod, surroundings_.surfaces, velocity);
  now.contact_force = robot_points_.totals.contact_force;
  now.contact_force_norm = std::sqrt(dot(now.contact_force, now.contact_force));
  now.push_force = robot_points_.totals.push_force;
  tool_force = robot_points_.totals.tool_force;
  for (std::size_t k = 0; k < count; ++k) torque[k] = joint_push_[k];
  robot_points_.load_pushes(torque);
  for (std::size_t k = 0; k < count; ++k) {
    blocks[k].now.push_torque = torque[k];
    joint_push_work_ -=
        dot(joint_push_[k], blocks[k].now.link_velocity + velocity[k]) * (kTickPeriod / 2);
    joint_push_[k] += joint_push_rate_[k];
  }
}

}  // namespace drivetwin
