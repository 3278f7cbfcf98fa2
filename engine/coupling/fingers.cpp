#include "drivetwin/engine/coupling/fingers.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace drivetwin {
namespace {

constexpr double kStillSpin = 0.05;    // rad/s
constexpr double kStillSpeed = 0.005;  // m/s
constexpr Tick kStillTicks = 200;      // longer than a finger rests at a turning point
constexpr double kImmovable = 1e5;     // kg m2 or kg

// What a rigid load may leave out at a driven joint; torques are shares of its limit. A gripper's
// allows for its trembling with the drives' noise. A tool that swings freely needs a far finer one.
constexpr double kMissedSpeed = 1e-3;  // rad/s
constexpr double kMissedGripperTorque = 1e-4;
constexpr double kMissedPassiveTorque = 3e-6;

}  // namespace

Fingers::Fingers(const Robot& robot) {
  const mjModel& m = *robot.model;
  start_velocity_ = recoil_ = momentum_ = scratch_ = Vector::Zero(m.nv);
  const bool has_actuators = (m.opt.disableflags & mjDSBL_ACTUATION) == 0;
  missed_torque_ = has_actuators ? kMissedGripperTorque : kMissedPassiveTorque;
  std::set<int> arm;
  for (int dof = 0; dof < m.nv; ++dof) {
    if (!robot.is_finger(m.dof_bodyid[dof])) continue;
    dofs_.push_back(dof);
    for (int above = dof; above >= 0; above = m.dof_parentid[above]) {
      if (robot.drives(m.dof_jntid[above])) arm.insert(above);
    }
  }
  arm_dofs_.assign(arm.begin(), arm.end());
  for (const int joint : robot.joints) driven_dofs_.push_back(m.jnt_dofadr[joint]);
  for (const double delay : std::span(m.actuator_delay, m.nactuator)) {
    longest_delay_ = std::max(longest_delay_, to_ticks(delay));
  }
}

void Fingers::watch(const mjModel& m, const mjData& d, const Vector& earlier_velocity, Tick tick,
                    const Vector& torque_scale) {
  if (empty()) return;
  scratch_.setZero();
  for (const int dof : dofs_) {
    const bool slides = m.jnt_type[m.dof_jntid[dof]] == mjJNT_SLIDE;
    if (std::abs(d.qvel[dof]) > (slides ? kStillSpeed : kStillSpin)) disturb(tick);
    scratch_[dof] = d.qvel[dof];
  }
  mj_mulM(&m, &d, momentum_.data(), scratch_.data());
  for (const int dof : dofs_) scratch_[dof] = earlier_velocity[dof] - d.qvel[dof];
  mj_mulM(&m, &d, recoil_.data(), scratch_.data());
  for (int j = 0; j < std::ssize(driven_dofs_); ++j) {
    const int dof = driven_dofs_[j];
    if (std::abs(momentum_[dof]) > kMissedSpeed * m.dof_M0[dof] ||
        std::abs(recoil_[dof]) > missed_torque_ * torque_scale[j] * m.opt.timestep) {
      disturb(tick);
    }
  }
}

bool Fingers::are_still(Tick tick) const { return empty() || tick - last_moved_ >= kStillTicks; }

void Fingers::run_with_immovable(std::span<const int> dofs, void (*stage)(const mjModel*, mjData*),
                                 mjModel& m, mjData& d) {
  for (const int dof : dofs) {
    scratch_[dof] = m.dof_armature[dof];
    m.dof_armature[dof] += kImmovable;
  }
  stage(&m, &d);
  for (const int dof : dofs) m.dof_armature[dof] = scratch_[dof];
}

void Fingers::lock(mjModel& m, mjData& d) {
  for (const int dof : arm_dofs_) start_velocity_[dof] = d.qvel[dof];
  run_with_immovable(dofs_, mj_makeM, m, d);
}

void Fingers::forward_with_given_arm(mjModel& m, mjData& d) {
  run_with_immovable(arm_dofs_, mj_fwdPosition, m, d);
  mj_fwdVelocity(&m, &d);
  for (const int dof : arm_dofs_) {
    const double acceleration = (d.qvel[dof] - start_velocity_[dof]) / m.opt.timestep;
    d.qfrc_applied[dof] = kImmovable * acceleration + d.qfrc_bias[dof] - d.qfrc_passive[dof];
    d.qacc_warmstart[dof] = acceleration;
  }
}

void Fingers::apply_recoil(mjData& d) {
  if (!std::exchange(owes_recoil_, false)) return;
  for (const int dof : arm_dofs_) d.qfrc_applied[dof] += recoil_[dof] * kTickRate;
}

}  // namespace drivetwin
