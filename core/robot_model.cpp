#include "drivetwin/core/robot_model.hpp"

#include <algorithm>
#include <limits>

namespace drivetwin {
namespace {

Drive believed_drive(const Drive& truth, const Belief& belief) {
  Drive drive = truth.effective();
  drive.motor = drive.believed_motor();
  drive.firmware.resistance_scale = drive.firmware.flux_scale = 1;
  drive.firmware.inductance_d_scale = drive.firmware.inductance_q_scale = 1;
  drive.fault = {};
  drive.motor.inertia *= belief.rotor_inertia_scale;
  drive.gear.input_inertia *= belief.rotor_inertia_scale;
  for (double& stiffness : drive.gear.stiffness) stiffness *= belief.gear_stiffness_scale;
  for (double* friction :
       {&drive.friction.coulomb, &drive.friction.viscous, &drive.friction.load_driving,
        &drive.friction.load_backdriving, &drive.motor.iron_drag, &drive.motor.iron_viscous}) {
    *friction *= belief.friction_scale;
  }
  for (Drive::Sensor* sensor :
       {&drive.motor_encoder, &drive.link_encoder, &drive.current_sensor, &drive.torque_sensor}) {
    sensor->offset = 0;
  }
  return drive;
}

bool has_springs_or_gravity_compensation(const mjModel& m) {
  const auto nonzero = [](mjtNum value) { return value != 0; };
  return std::any_of(m.jnt_stiffness, m.jnt_stiffness + m.njnt, nonzero) ||
         std::any_of(m.tendon_stiffness, m.tendon_stiffness + m.ntendon, nonzero) ||
         std::any_of(m.body_gravcomp, m.body_gravcomp + m.nbody, nonzero);
}

}  // namespace

void Belief::declare(Parameters& p) {
  p.number("payload", &payload, "kg", {0, 1e4},
           "The payload that controllers assume; the true one at the start if unset");
  p.number("mass_scale", &mass_scale, "", {0.01, 100}, "Believed over true mass of the links");
  p.number("rotor_inertia_scale", &rotor_inertia_scale, "", {0.01, 100},
           "Believed over true inertia of the rotors");
  p.number("friction_scale", &friction_scale, "", {0, 100}, "Believed over true friction");
  p.number("gear_stiffness_scale", &gear_stiffness_scale, "", {0.01, 100},
           "Believed over true stiffness of the gears");
}

RobotModel::RobotModel(const Description& truth, const Belief& belief)
    : mujoco_(*truth.model),
      joints_(truth.joints),
      joint_names_(truth.joint_names),
      tip_(truth.tip),
      has_passive_forces_(has_springs_or_gravity_compensation(*truth.model)) {
  mjModel& m = *mujoco_.model();
  Vector3::Map(m.opt.gravity) = truth.gravity;
  set_masses(mujoco_, *truth.model, belief.mass_scale, belief.payload.value_or(truth.payload),
             tip_);
  // Nothing here needs the geoms' frames, and this makes them the cheapest to compute.
  if (m.ntendon == 0) std::fill_n(m.geom_sameframe, m.ngeom, mjSAMEFRAME_BODY);
  std::ranges::copy(truth.start_pose, mujoco_.data()->qpos);

  const auto count = static_cast<Eigen::Index>(joints_.size());
  start_position_.resize(count);
  rotor_inertia_.resize(count);
  for (Eigen::Index j = 0; j < count; ++j) {
    dofs_.push_back(m.jnt_dofadr[joints_[j]]);
    drives_.push_back(believed_drive(truth.drives[j], belief));
    start_position_[j] = truth.start_pose[m.jnt_qposadr[joints_[j]]];
    rotor_inertia_[j] = drives_.back().reflected_inertia();
  }
  gravity_.resize(count);
  bias_.resize(count);
  inertia_.resize(count, count);
  jacobian_.resize(3, count);
  scratch_.resize(m.nv * std::max<mjtSize>(m.nv, 3));
}

Range RobotModel::joint_range(int joint) const {
  const mjModel& m = *mujoco_.model();
  const int id = joints_[joint];
  if (m.jnt_limited[id]) return {m.jnt_range[2 * id], m.jnt_range[2 * id + 1]};
  return {-std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};
}

void RobotModel::move_to(const Vector& position) {
  if (position.size() != joint_count()) {
    throw InputError("the model needs {} joint positions, not {}", joint_count(), position.size());
  }
  const mjModel* m = mujoco_.model();
  mjData* d = mujoco_.data();
  for (int j = 0; j < joint_count(); ++j) {
    mjtNum& held = d->qpos[m->jnt_qposadr[joints_[j]]];
    if (held != position[j]) computed_.kinematics = false;
    held = position[j];
  }
  if (computed_.kinematics) return;
  mj_kinematics(m, d);
  mj_comPos(m, d);
  if (m->ntendon > 0) mj_tendon(m, d);
  computed_.kinematics = true;
  computed_.inertia = false;
}

const Vector& RobotModel::gravity(const Vector& position) {
  if (has_passive_forces_) {
    compute_bias(position, gravity_.setZero(), gravity_);
    return gravity_;
  }
  move_to(position);
  const mjModel& m = *mujoco_.model();
  const mjData& d = *mujoco_.data();
  const bool weightless = (m.opt.disableflags & mjDSBL_GRAVITY) != 0;
  for (int j = 0; j < joint_count(); ++j) {
    // The weight of all that the joint carries, about its axis.
    const int id = joints_[j];
    const int body = m.jnt_bodyid[id];
    Vector3 arm = Vector3(d.subtree_com + 3 * body) - Vector3(d.xanchor + 3 * id);
    Vector3 moment;
    mju_cross(moment.data(), m.opt.gravity, arm.data());
    gravity_[j] = weightless ? 0 : m.body_subtreemass[body] * moment.dot(Vector3(d.xaxis + 3 * id));
  }
  return gravity_;
}

const Vector& RobotModel::bias(const Vector& position, const Vector& velocity) {
  compute_bias(position, velocity, bias_);
  return bias_;
}

void RobotModel::compute_bias(const Vector& position, const Vector& velocity, Vector& torque) {
  if (velocity.size() != joint_count()) {
    throw InputError("the model needs {} joint velocities, not {}", joint_count(), velocity.size());
  }
  move_to(position);
  const mjModel* m = mujoco_.model();
  mjData* d = mujoco_.data();
  for (int j = 0; j < joint_count(); ++j) d->qvel[dofs_[j]] = velocity[j];
  mj_comVel(m, d);
  mj_rne(m, d, 0, d->qfrc_bias);
  if (has_passive_forces_) mj_passive(m, d);
  for (int j = 0; j < joint_count(); ++j) {
    torque[j] = d->qfrc_bias[dofs_[j]] - d->qfrc_passive[dofs_[j]];
  }
}

const Matrix& RobotModel::inertia(const Vector& position) {
  move_to(position);
  if (computed_.inertia) return inertia_;
  const mjModel* m = mujoco_.model();
  mj_makeM(m, mujoco_.data());
  mj_fullM(m, mujoco_.data(), scratch_.data());
  for (int j = 0; j < joint_count(); ++j) {
    for (int i = 0; i < joint_count(); ++i) inertia_(i, j) = scratch_[dofs_[j] * m->nv + dofs_[i]];
    inertia_(j, j) += rotor_inertia_[j];
  }
  computed_.inertia = true;
  return inertia_;
}

Attachment RobotModel::site(std::string_view name) const {
  return name.empty() ? tip_ : find_attachment(*mujoco_.model(), name);
}

Vector3 RobotModel::site_position(const Vector& position, const Attachment& site) {
  move_to(position);
  return site.position(*mujoco_.data());
}

const Jacobian& RobotModel::jacobian(const Vector& position, const Attachment& site) {
  const Vector3 point = site_position(position, site);
  const mjModel* m = mujoco_.model();
  mj_jac(m, mujoco_.data(), scratch_.data(), nullptr, point.data(), site.body);
  for (int j = 0; j < joint_count(); ++j) {
    for (int axis = 0; axis < 3; ++axis) jacobian_(axis, j) = scratch_[axis * m->nv + dofs_[j]];
  }
  return jacobian_;
}

}  // namespace drivetwin
