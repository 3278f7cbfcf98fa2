#include "drivetwin/engine/coupling/lookout.hpp"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <span>

#include "drivetwin/engine/coupling/constraint_rows.hpp"

namespace drivetwin {
namespace {

// Room for what a velocity does not foresee.
constexpr double kSurpriseAcceleration = 500;          // m/s2
constexpr double kSurpriseAngularAcceleration = 2000;  // rad/s2
constexpr double kFarthestLook = 0.2;                  // m

double travel(double speed, double acceleration, double duration) {
  return (1.5 * speed + acceleration * duration / 2) * duration;
}

/// MuJoCo reports contacts within a geom's gap, and gives them no force.
void widen_gaps(mjModel& m, const Robot& robot, double extra) {
  const mjModel& original = *robot.model;
  const auto added = [&](int body) { return robot.has_body[body] ? extra : 0; };
  for (int i = 0; i < m.ngeom; ++i) m.geom_gap[i] = original.geom_gap[i] + added(m.geom_bodyid[i]);
  for (int i = 0; i < m.nbody; ++i) m.body_margin[i] = original.body_margin[i] + added(i);
  for (int i = 0; i < m.npair; ++i) m.pair_gap[i] = original.pair_gap[i] + extra;
}

/// MuJoCo tests no bodies that are welded together, nor those against their parent. Fingers are
/// always near each other, and their distances would cost more than all else.
void weld_fingers(mjModel& m, const Robot& robot, bool welded) {
  for (int body = 0, first = 0; body < m.nbody; ++body) {
    if (!robot.is_finger(body)) continue;
    if (robot.carrier[first] != robot.carrier[body]) first = body;
    m.body_weldid[body] = welded ? first : robot.model->body_weldid[body];
  }
}

}  // namespace

Lookout::Lookout(const Robot& robot)
    : robot_(&robot), reach_(robot.model->nbody), speeds_(robot.model->nbody) {
  const mjModel& m = *robot.model;
  for (int geom = 0; geom < m.ngeom; ++geom) {
    const int body = m.geom_bodyid[geom];
    const bool collides = (m.geom_contype[geom] | m.geom_conaffinity[geom]) != 0 || m.npair > 0;
    if (!collides || m.body_treeid[body] < 0) continue;
    if (reach_[body] == 0) bodies_.push_back(body);
    reach_[body] = std::max(reach_[body], mju_norm3(m.geom_pos + 3 * geom) + m.geom_rbound[geom]);
  }
}

void Lookout::measure_speeds(const mjModel& m, const mjData& d, double elapsed) {
  const double earlier = top_speed_;
  top_speed_ = measured_within_ = 0;
  for (const int body : bodies_) {
    // cvel is the spin, and the velocity at the centre of mass of the body's whole tree.
    const Vector3 spin(d.cvel + 6 * body);
    const Vector3 arm =
        Vector3(d.xpos + 3 * body) - Vector3(d.subtree_com + 3 * m.body_rootid[body]);
    speeds_[body] =
        (Vector3(d.cvel + 6 * body + 3) + spin.cross(arm)).norm() + spin.norm() * reach_[body];
    top_speed_ = std::max(top_speed_, speeds_[body]);
  }
  // Two bodies may approach each other.
  clearance_ -= travel(2 * std::max(earlier, top_speed_), 0, elapsed);
}

double Lookout::reach(double duration) const {
  return travel(2 * top_speed_, kSurpriseAcceleration, duration);
}

bool Lookout::is_clear(mjModel& m, mjData& d, double duration) {
  if (!limits_are_clear(m, d, duration)) return false;
  if (clearance_ <= reach(duration)) measure_clearance(m, d, reach(duration));
  return clearance_ > reach(duration);
}

bool Lookout::adopt(mjModel& m, mjData& d, double duration, std::vector<ConstraintPoint>& points) {
  if (clearance_ <= reach(duration)) {
    measure_clearance(m, d, reach(duration));
  } else {
    d.ncon = 0;  // only a limit is near
  }
  double fastest = 0;
  for (const int joint : robot_->joints)
    fastest = std::max(fastest, std::abs(d.qvel[m.jnt_dofadr[joint]]));
  return adopt_constraints(*robot_, m, d, reach(duration),
                           travel(fastest, kSurpriseAngularAcceleration, duration), points);
}

bool Lookout::limits_are_clear(const mjModel& m, const mjData& d, double duration) const {
  return std::ranges::all_of(robot_->joints, [&](int joint) {
    if (!m.jnt_limited[joint]) return true;
    const double position = d.qpos[m.jnt_qposadr[joint]];
    const double room =
        std::min(position - m.jnt_range[2 * joint], m.jnt_range[2 * joint + 1] - position);
    return room - m.jnt_margin[joint] >
           travel(std::abs(d.qvel[m.jnt_dofadr[joint]]), kSurpriseAngularAcceleration, duration);
  });
}

void Lookout::measure_clearance(mjModel& m, mjData& d, double needed) {
  if (measured_within_ > needed) return;
  measured_within_ = horizon_ = std::max(horizon_, 2 * needed);
  widen_gaps(m, *robot_, horizon_);
  weld_fingers(m, *robot_, true);
  mj_collision(&m, &d);
  weld_fingers(m, *robot_, false);
  widen_gaps(m, *robot_, 0);
  clearance_ = horizon_;
  for (const mjContact& contact : std::span(d.contact, d.ncon)) {
    if (loads_drives(*robot_, contact)) {
      clearance_ = std::min(clearance_, contact.dist - contact.includemargin);
    }
  }
  // Looking much beyond the nearest geom would only cost time.
  horizon_ = std::min(1.5 * clearance_, kFarthestLook);
}

}  // namespace drivetwin
