#include "drivetwin/engine/coupling/constraint_rows.hpp"

#include <algorithm>
#include <span>

namespace drivetwin {
namespace {

constexpr double kSteadySpeed = 5e-3;  // m/s or rad/s
constexpr double kFirmDepth = 1e-5;    // m

/// Between these shapes the contact points move smoothly.
bool has_smooth_contacts(int first, int second) {
  const auto [low, high] = std::minmax(first, second);
  if (low == mjGEOM_PLANE)
    return high == mjGEOM_SPHERE || high == mjGEOM_CAPSULE || high == mjGEOM_BOX;
  return low == mjGEOM_SPHERE && high != mjGEOM_MESH && high != mjGEOM_SDF &&
         high != mjGEOM_ELLIPSOID;
}

bool can_follow(const Robot& robot, const mjModel& m, const mjContact& contact) {
  const auto is_still = [&](int geom) { return mju_isZero(m.geom_surfacevel + 6 * geom, 6) != 0; };
  const auto is_fixed = [&](int geom) { return m.body_treeid[m.geom_bodyid[geom]] < 0; };
  const auto is_finger = [&](int geom) { return robot.is_finger(m.geom_bodyid[geom]); };
  const auto [first, second] = contact.geom;
  return (is_fixed(first) || is_fixed(second)) && !is_finger(first) && !is_finger(second) &&
         is_still(first) && is_still(second) &&
         has_smooth_contacts(m.geom_type[first], m.geom_type[second]) && contact.dim <= 3 &&
         contact.adhesion == 0 && mju_isZero(contact.solreffriction, mjNREF) != 0;
}

bool limits_a_drive(const Robot& robot, const mjData& d, int row) {
  return d.efc_type[row] == mjCNSTR_LIMIT_JOINT && robot.drives(d.efc_id[row]);
}

/// Not if something is struck, or slides with friction at next to no depth: MuJoCo's contacts then
/// open and close from tick to tick, which would magnify any difference from it.
bool is_steady(const Robot& robot, const mjModel& m, const mjData& d) {
  const auto slow = [](double speed) { return std::abs(speed) <= kSteadySpeed; };
  for (int row = d.ne + d.nf; row < d.ne + d.nf + d.nl; ++row) {
    if (limits_a_drive(robot, d, row) && !slow(d.efc_vel[row])) return false;
  }
  return std::all_of(d.contact, d.contact + d.ncon, [&](const mjContact& contact) {
    if (contact.efc_address < 0) return true;
    const mjtNum* speeds = d.efc_vel + contact.efc_address;
    // A pyramid's rows are its edges, and two opposite ones average to the normal.
    const bool is_pyramid = contact.dim > 1 && m.opt.cone == mjCONE_PYRAMIDAL;
    const bool is_firm = contact.includemargin - contact.dist > kFirmDepth;
    return slow(is_pyramid ? (speeds[0] + speeds[1]) / 2 : speeds[0]) &&
           (is_firm || std::all_of(speeds, speeds + (is_pyramid ? 4 : contact.dim), slow));
  });
}

/// MuJoCo works the gains and the softness out; they are read from its row.
SoftConstraint law_of_row(const mjData& d, int row, const mjtNum* solimp) {
  SoftConstraint law;
  law.stiffness = d.efc_KBIP[4 * row];
  law.damping = d.efc_KBIP[4 * row + 1];
  const double impedance = d.efc_KBIP[4 * row + 2];
  law.softness = d.efc_R[row] * impedance / (1 - impedance);
  std::copy_n(solimp, mjNIMP, law.impedance_curve.begin());
  return law;
}

ConstraintPoint contact_point(const Robot& robot, const mjModel& m, const mjData& d,
                              const mjContact& contact) {
  ConstraintPoint point;
  point.law = law_of_row(d, contact.efc_address, contact.solimp);
  if (contact.dim > 1) {
    point.law.cone = m.opt.cone == mjCONE_ELLIPTIC ? SoftConstraint::Cone::elliptic
                                                   : SoftConstraint::Cone::pyramidal;
  }
  point.law.friction = {contact.friction[0], contact.friction[1]};
  point.law.cone_slope = contact.mu;
  // MuJoCo's frame starts with the normal, which points at the second geom.
  const int side = robot.has_body[m.geom_bodyid[contact.geom[1]]] ? 1 : 0;
  for (int axis = 0; axis < 3; ++axis) {
    const mjtNum* row = contact.frame + 3 * ((axis + 1) % 3);
    point.axes[axis] = Lanes(row[0], row[1], row[2]) * (side == 1 ? 1.0 : -1.0);
  }
  point.body = m.geom_bodyid[contact.geom[side]];
  point.world_position = {contact.pos[0], contact.pos[1], contact.pos[2]};
  point.position = {0, 0, contact.dist - contact.includemargin};
  return point;
}

void add_limit_points(const Robot& robot, const mjModel& m, const mjData& d,
                      std::vector<ConstraintPoint>& points) {
  for (int row = d.ne + d.nf; row < d.ne + d.nf + d.nl; ++row) {
    if (!limits_a_drive(robot, d, row)) continue;
    const int joint = d.efc_id[row];
    ConstraintPoint& point = points.emplace_back();
    point.law = law_of_row(d, row, m.jnt_solimp + mjNIMP * joint);
    point.limited_dof = m.jnt_dofadr[joint];
    const bool lower = d.efc_pos[row] == d.qpos[m.jnt_qposadr[joint]] - m.jnt_range[2 * joint];
    point.limit_sign = lower ? 1 : -1;
    point.position = {0, 0, d.efc_pos[row] - m.jnt_margin[joint]};
  }
}

}  // namespace

bool loads_drives(const Robot& robot, const mjContact& contact) {
  const auto carrier = [&](int geom) { return robot.carrier[robot.model->geom_bodyid[geom]]; };
  return carrier(contact.geom[0]) != carrier(contact.geom[1]);
}

bool adopt_constraints(const Robot& robot, mjModel& m, mjData& d, double reach, double turn,
                       std::vector<ConstraintPoint>& points) {
  // With few iterations, MuJoCo's answer is not the exact one that a tick would find.
  if (m.opt.noslip_iterations > 0 || m.opt.solver != mjSOL_NEWTON || m.opt.iterations < 10)
    return false;
  const std::span contacts(d.contact, d.ncon);
  for (mjContact& contact : contacts) {
    const bool near = loads_drives(robot, contact);
    contact.exclude = near && contact.dist - contact.includemargin <= reach ? 0 : 1;
    if (contact.exclude == 0 && !can_follow(robot, m, contact)) return false;
  }
  for (const int joint : robot.joints) m.jnt_margin[joint] += turn;
  mj_makeConstraint(&m, &d);
  for (const int joint : robot.joints) m.jnt_margin[joint] = robot.model->jnt_margin[joint];

  mj_mulJacVec(&m, &d, d.efc_vel, d.qvel);
  if (!is_steady(robot, m, d)) return false;
  for (const mjContact& contact : contacts) {
    if (contact.efc_address >= 0) points.push_back(contact_point(robot, m, d, contact));
  }
  add_limit_points(robot, m, d, points);
  return true;
}

}  // namespace drivetwin
