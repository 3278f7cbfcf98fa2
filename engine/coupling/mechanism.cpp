// Setting the mechanism up, and reading it. The stepping is in stepping.cpp.

#include "drivetwin/engine/coupling/mechanism.hpp"

#include <Eigen/Geometry>
#include <algorithm>
#include <numeric>
#include <utility>

#include "drivetwin/engine/coupling/vectors.hpp"
#include "drivetwin/engine/lockstep_reason.hpp"

namespace drivetwin {
namespace {

/// The inertia of the joint's own body, and all that is welded to it, about the joint's axis.
double own_inertia(const mjModel& m, const mjData& d, int joint) {
  const Vector3 axis(d.xaxis + 3 * joint);
  double inertia = 0;
  for (int body = m.jnt_bodyid[joint]; body < m.nbody; ++body) {
    if (m.body_weldid[body] != m.jnt_bodyid[joint]) continue;
    const Vector3 arm = Vector3(d.xipos + 3 * body) - Vector3(d.xanchor + 3 * joint);
    const Vector3 local_axis = Matrix3::Map(d.ximat + 9 * body) * axis;
    inertia += m.body_mass[body] * axis.cross(arm).squaredNorm() +
               local_axis.cwiseAbs2().dot(Vector3(m.body_inertia + 3 * body));
  }
  return inertia;
}

/// MuJoCo scales a constraint's stiffness by the inertia behind it. Without its rotor a light link
/// would sink through its stops, and into what it touches.
void keep_constraints_firm(mjModel& m, const Robot& robot, const std::vector<Drive>& drives) {
  const mjModel& authored = *robot.original;
  for (int i = 0; i < 2 * m.nbody; ++i) {
    if (authored.body_invweight0[i] == 0) continue;
    m.body_invweight0[i] = std::min(m.body_invweight0[i], authored.body_invweight0[i]);
  }
  for (int j = 0; j < robot.joint_count(); ++j) {
    const int dof = m.jnt_dofadr[robot.joints[j]];
    m.dof_invweight0[dof] =
        std::min(authored.dof_invweight0[dof], 1 / drives[j].reflected_inertia());
  }
}

}  // namespace

Mechanism::Mechanism(const Robot& robot, const Setup& setup)
    : robot_(&robot),
      mujoco_(*robot.model),
      all_dofs_(robot.model->nv),
      surroundings_(robot, setup),
      lookout_(robot),
      fingers_(robot),
      long_step_(*robot.model, robot.joints) {
  const mjModel& m = model();
  for (const int joint : robot.joints) dofs_.push_back(m.jnt_dofadr[joint]);
  std::iota(all_dofs_.begin(), all_dofs_.end(), 0);
  std::ranges::copy_if(all_dofs_, std::back_inserter(robot_dofs_),
                       [&](int dof) { return robot.has_body[m.dof_bodyid[dof]]; });
  has_loose_objects_ = robot_dofs_.size() < all_dofs_.size();
  if (m.nkey > 0) {  // for its activations and mocap poses; the start is at rest
    mj_resetDataKeyframe(&m, mujoco_.data(), 0);
    mju_zero(mujoco_.data()->qvel, static_cast<int>(m.nv));
    mujoco_.data()->time = 0;
  }
  std::ranges::copy(robot.start_pose, mujoco_.data()->qpos);
  std::ranges::copy(robot.start_control, mujoco_.data()->ctrl);

  for (auto* lanes : {&torque_, &acceleration_, &velocity_, &joint_push_, &joint_push_rate_}) {
    lanes->resize((m.nv + kLanes - 1) / kLanes);
  }
  push_torque_ = push_torque_rate_ = Vector::Zero(robot.joint_count());
  constraint_force_ = earlier_velocity_ = Vector::Zero(m.nv);
  tip_jacobian_.resize(3, m.nv);
  configure(setup, Vector::Zero(robot.joint_count()), surroundings_);
}

void Mechanism::configure(const Setup& setup, const Vector& armature, Surroundings surroundings) {
  const Options& options = setup.options;
  const Attachment tip = robot_->tip(options.tip);
  mjModel& m = *mujoco_.model();
  const Vector3 gravity =
      options.gravity.empty() ? Vector3(robot_->model->opt.gravity) : to_vector3(options.gravity);
  if (options.payload != payload_ || tip != tip_ || armature != armature_ ||
      gravity != Vector3(m.opt.gravity)) {
    Vector3::Map(m.opt.gravity) = gravity;
    for (int j = 0; j < armature.size(); ++j) m.dof_armature[dofs_[j]] = armature[j];
    set_masses(mujoco_, *robot_->model, 1, options.payload, tip);
    payload_ = options.payload;
    tip_ = tip;
    armature_ = armature;
    long_step_.forget();
  }
  keep_constraints_firm(m, *robot_, setup.drives);
  always_lockstep_ = options.stepping == Options::Stepping::lockstep ||
                     !robot_->lockstep_reason.empty() || !fingers_are_light(*robot_, m);
  torque_scale_.resize(armature.size());
  for (int j = 0; j < armature.size(); ++j) {
    const Drive& drive = setup.drives[j];
    // A limit that was set out of the way must not loosen the step's tolerance.
    torque_scale_[j] = std::min({drive.limits.torque, 0.01 * drive.gear.stiffness.front(), 500.0});
  }
  surroundings.take_state(surroundings_);
  surroundings_ = std::move(surroundings);
}

void Mechanism::take_loose_state(const Mechanism& other) {
  mj_copyState(&model(), other.mujoco_.data(), mujoco_.data(), mjSTATE_INTEGRATION);
}

Mechanism::Stance Mechanism::stance(const Options& options) {
  const mjModel& m = model();
  mjData& d = *mujoco_.data();
  const int count = robot_->joint_count();
  Stance stance;
  stance.position = stance.holding_torque = stance.inertia = stance.least_inertia = Vector(count);
  for (int j = 0; j < count; ++j)
    stance.position[j] = robot_->start_pose[m.jnt_qposadr[robot_->joints[j]]];
  stance.position = spread("start_position", options.start_position, stance.position);
  stance.velocity = spread("start_velocity", options.start_velocity, Vector::Zero(count));
  for (int j = 0; j < count; ++j) {
    d.qpos[m.jnt_qposadr[robot_->joints[j]]] = stance.position[j];
    d.qvel[dofs_[j]] = stance.velocity[j];
  }
  mj_fwdKinematics(&m, &d);
  mj_makeM(&m, &d);
  mj_factorM(&m, &d);
  mj_comVel(&m, &d);
  mj_passive(&m, &d);
  mj_rne(&m, &d, 0, d.qfrc_bias);
  Vector unit(m.nv);
  Vector column(m.nv);
  for (int j = 0; j < count; ++j) {
    const int dof = dofs_[j];
    stance.holding_torque[j] = d.qfrc_bias[dof] - d.qfrc_passive[dof];
    unit = Vector::Unit(m.nv, dof);
    mj_mulM(&m, &d, column.data(), unit.data());
    stance.inertia[j] = column[dof];
    // In other poses the gear may shake little more than the body on either side of it.
    mj_solveM(&m, &d, column.data(), unit.data(), 1);
    double least = std::min(1 / column[dof], own_inertia(m, d, robot_->joints[j]));
    if (const int parent = m.dof_parentid[dof];
        parent >= 0 && m.jnt_type[m.dof_jntid[parent]] == mjJNT_HINGE) {
      least = std::min(least, own_inertia(m, d, m.dof_jntid[parent]));
    }
    stance.least_inertia[j] = least;
  }
  const Vector3 tip = tip_.position(d);
  now.tip_position = to_lanes(tip);
  return stance;
}

void Mechanism::load_links(std::span<const Block> blocks, double velocity_lead) const {
  mjData& d = *mujoco_.data();
  for (int j = 0; j < std::ssize(dofs_); ++j) {
    const Block& b = blocks[j / kLanes];
    const int lane = j % kLanes;
    d.qpos[model().jnt_qposadr[robot_->joints[j]]] = b.now.link_position[lane];
    d.qvel[dofs_[j]] = b.now.link_velocity[lane] + velocity_lead * b.link_acceleration[lane];
  }
}

void Mechanism::set_control(Tick tick, int index, double value) {
  if (std::exchange(mujoco_.data()->ctrl[index], value) != value) fingers_.command(tick);
}

void Mechanism::place_body(int body, const List& position, const List& velocity) {
  const mjModel& m = model();
  mjData& d = *mujoco_.data();
  const int joint = m.body_jntadr[body];
  std::ranges::copy(position, d.qpos + m.jnt_qposadr[joint]);
  if (!velocity.empty()) {
    mju_zero(d.qvel + m.jnt_dofadr[joint], 6);
    std::ranges::copy(velocity, d.qvel + m.jnt_dofadr[joint]);
  }
  lookout_.forget();
}

void Mechanism::account(Energy& energy, std::span<const Block> blocks) const {
  const mjModel& m = model();
  mjData& d = *mujoco_.data();
  load_links(blocks, 0);
  // Velocities belong to half a tick ago, so the pose is taken back to that moment.
  const List pose(d.qpos, d.qpos + m.nq);
  mj_integratePos(&m, d.qpos, d.qvel, -kTickPeriod / 2);
  mj_kinematics(&m, &d);
  mj_comPos(&m, &d);
  if (m.ntendon > 0) mj_tendon(&m, &d);
  mj_makeM(&m, &d);
  std::ranges::copy(pose, d.qpos);

  Vector momentum(m.nv);
  mj_mulM(&m, &d, momentum.data(), d.qvel);
  for (int j = 0; j < armature_.size(); ++j) momentum[dofs_[j]] -= armature_[j] * d.qvel[dofs_[j]];
  for (const int dof : robot_dofs_) energy.kinetic += 0.5 * momentum[dof] * d.qvel[dof];
  for (int body = 1; body < m.nbody && (m.opt.disableflags & mjDSBL_GRAVITY) == 0; ++body) {
    if (!robot_->has_body[body]) continue;
    energy.potential -= m.body_mass[body] * (1 - m.body_gravcomp[body]) *
                        mju_dot3(m.opt.gravity, d.xipos + 3 * body);
  }
  energy.contact_work += robot_points_.totals.contact_work + constraint_work_;
  energy.push_work += robot_points_.totals.push_work + joint_push_work_;
  energy.passive_work += passive_work_;
}

void Mechanism::read_pose(double* pose, std::span<const Block> blocks) const {
  const mjModel& m = model();
  std::copy_n(mujoco_.data()->qpos, m.nq, pose);
  for (int j = 0; j < std::ssize(dofs_); ++j) {
    pose[m.jnt_qposadr[robot_->joints[j]]] = blocks[j / kLanes].now.link_position[j % kLanes];
  }
}

void Mechanism::copy_state_to(mjData& data, std::span<const Block> blocks) const {
  const mjModel& m = model();
  mj_copyState(&m, mujoco_.data(), &data, mjSTATE_INTEGRATION);
  read_pose(data.qpos, blocks);
  mju_zero(data.qfrc_applied, static_cast<int>(m.nv));
  for (int j = 0; j < std::ssize(dofs_); ++j) {
    const Block& b = blocks[j / kLanes];
    data.qvel[dofs_[j]] = b.now.link_velocity[j % kLanes];
    data.qfrc_applied[dofs_[j]] = b.link_torque[j % kLanes] + joint_push_[j / kLanes][j % kLanes];
  }
  // As forces on bodies, so that MuJoCo's force sensors see them.
  mj_kinematics(&m, &data);
  const auto apply = [&](int body, const Lanes& position, const Lanes& force) {
    const Vector3 push = to_vector(force);
    const Vector3 arm = to_vector(position) - Vector3(data.xipos + 3 * body);
    Vector3::Map(data.xfrc_applied + 6 * body) += push;
    Vector3::Map(data.xfrc_applied + 6 * body + 3) += arm.cross(push);
  };
  for (const Interactions* points : {&robot_points_, &loose_points_}) {
    for (const PushPoint& push : points->pushes) apply(push.body, push.position, push.force);
    for (const ContactPoint& contact : points->contacts) {
      apply(contact.body, contact.world_position, Interactions::world_force(contact));
    }
  }
}

void Mechanism::archive(Archive& a) {
  List state(mj_stateSize(&model(), mjSTATE_INTEGRATION));
  mj_getState(&model(), mujoco_.data(), state.data(), mjSTATE_INTEGRATION);
  a(state, surroundings_.surfaces, lookout_, fingers_, long_step_, robot_points_, loose_points_);
  a(step_start_, step_end_, lockstep_, has_joint_pushes_, joint_push_, joint_push_rate_,
    constraint_force_, constraint_work_, passive_work_, joint_push_work_);
  a(geom_contacts, now, tool_force);
  if (!a.loading()) return;
  mj_setState(&model(), mujoco_.data(), state.data(), mjSTATE_INTEGRATION);
  surroundings_.update_pushes(step_start_);
}

}  // namespace drivetwin
