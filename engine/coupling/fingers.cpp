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

}  // namespace

Fingers::Fingers(const Robot& robot) {
  const mjModel& m = *robot.model;
  start_velocity_ = recoil_ = scratch_ = Vector::Zero(m.nv);
  std::set<int> arm;
  for (int dof = 0; dof < m.nv; ++dof) {
    if (!robot.is_finger(m.dof_bodyid[dof])) continue;
    dofs_.push_back(dof);
    for (int above = dof; above >= 0; above = m.dof_parentid[above]) {
      if (robot.drives(m.dof_jntid[above])) arm.insert(above);
    }
  }
  arm_dofs_.assign(arm.begin(), arm.end());
}

void Fingers::watch(const mjModel& m, const mjData& d, Tick tick) {
  std::copy_n(d.qvel, m.nv, start_velocity_.data());
  const auto moves = [&](int dof) {
    const bool slides = m.jnt_type[m.dof_jntid[dof]] == mjJNT_SLIDE;
    return std::abs(d.qvel[dof]) > (slides ? kStillSpeed : kStillSpin);
  };
  if (std::ranges::any_of(dofs_, moves)) disturb(tick);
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

void Fingers::make_locked_inertia(mjModel& m, mjData& d) {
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

void Fingers::note_recoil(const mjModel& m, const mjData& d) {
  if (empty()) return;
  scratch_.setZero();
  for (const int dof : dofs_) scratch_[dof] = start_velocity_[dof] - d.qvel[dof];
  mj_mulM(&m, &d, recoil_.data(), scratch_.data());
}

void Fingers::apply_recoil(mjData& d) {
  for (const int dof : arm_dofs_) d.qfrc_applied[dof] += std::exchange(recoil_[dof], 0) * kTickRate;
}

}  // namespace drivetwin
