#include "drivetwin/engine/lockstep_reason.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace drivetwin {
namespace {

/// Fingers that start to move are noticed one long step late, so they must be light.
constexpr double kHeaviestFingers = 0.05;  // of the robot's moving mass

bool has_spring(const mjModel& m, int joint) {
  const mjtNum* polynomial = m.jnt_stiffnesspoly + mjNPOLY * joint;
  return m.jnt_stiffness[joint] != 0 || std::count(polynomial, polynomial + mjNPOLY, 0) < mjNPOLY;
}

bool leads_to_a_drive(const Robot& robot, int body) {
  const mjModel& m = *robot.model;
  return std::ranges::any_of(robot.joints, [&](int joint) {
    int above = m.jnt_bodyid[joint];
    while (above > body) above = m.body_parentid[above];
    return above == body;
  });
}

// A force between bodies with the same carrier puts no torque on any driven joint.

bool tendon_pulls_drives(const Robot& robot, int tendon) {
  const mjModel& m = *robot.model;
  std::set<int> carriers;
  for (int i = m.tendon_adr[tendon]; i < m.tendon_adr[tendon] + m.tendon_num[tendon]; ++i) {
    const int type = m.wrap_type[i];
    const int id = m.wrap_objid[i];
    if (type == mjWRAP_JOINT && robot.drives(id)) return true;
    if (type == mjWRAP_SITE) carriers.insert(robot.carrier[m.site_bodyid[id]]);
    if (type == mjWRAP_SPHERE || type == mjWRAP_CYLINDER) {
      carriers.insert(robot.carrier[m.geom_bodyid[id]]);
    }
  }
  return carriers.size() > 1;
}

bool equality_holds_drives(const Robot& robot, int equality) {
  const mjModel& m = *robot.model;
  const int first = m.eq_obj1id[equality];
  const int second = m.eq_obj2id[equality];
  const auto carrier = [&](int id) {
    return robot.carrier[m.eq_objtype[equality] == mjOBJ_SITE ? m.site_bodyid[id] : id];
  };
  switch (m.eq_type[equality]) {
    case mjEQ_JOINT:
      return robot.drives(first) || robot.drives(second);
    case mjEQ_CONNECT:
    case mjEQ_WELD:
      return carrier(first) != carrier(second);
    default:
      return m.eq_type[equality] != mjEQ_TENDON;  // tendons are judged on their own
  }
}

}  // namespace

bool fingers_are_light(const Robot& robot, const mjModel& m) {
  double fingers = 0;
  double all = 0;
  for (int body = 0; body < m.nbody; ++body) {
    if (robot.has_body[body]) all += m.body_mass[body];
    if (robot.is_finger(body)) fingers += m.body_mass[body];
  }
  return fingers <= kHeaviestFingers * all;
}

std::string find_lockstep_reason(const Robot& robot) {
  const mjModel& m = *robot.model;
  for (int joint = 0; joint < m.njnt; ++joint) {
    const int body = m.jnt_bodyid[joint];
    if (robot.drives(joint)) {
      if (has_spring(m, joint))
        return fmt::format("its joint {} has a spring", joint_name(m, joint));
    } else if (robot.has_body[body] && (!robot.is_finger(body) || leads_to_a_drive(robot, body) ||
                                        !fingers_are_light(robot, m))) {
      return fmt::format("its joint {} has no drive", joint_name(m, joint));
    }
  }
  for (int equality = 0; equality < m.neq; ++equality) {
    if (equality_holds_drives(robot, equality)) return "an equality constraint acts on it";
  }
  for (int tendon = 0; tendon < m.ntendon; ++tendon) {
    if (tendon_pulls_drives(robot, tendon)) return "a tendon acts on it";
  }
  for (int i = 0; i < m.nactuator; ++i) {
    const int type = m.actuator_trntype[i];
    if (type != mjTRN_JOINT && type != mjTRN_JOINTINPARENT && type != mjTRN_TENDON) {
      return "an actuator may act on it";
    }
  }
  if (m.nflex > 0 || m.nplugin > 0) return "the model has flexes or plugins";
  if (m.opt.density > 0 || m.opt.viscosity > 0) return "it moves in a fluid";
  if ((m.opt.enableflags & mjENBL_OVERRIDE) != 0) return "the model overrides contact margins";
  return "";
}

}  // namespace drivetwin
