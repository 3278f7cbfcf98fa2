#include "drivetwin/engine/robot.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <span>

#include "drivetwin/core/clock.hpp"
#include "drivetwin/core/error.hpp"
#include "drivetwin/engine/lockstep_reason.hpp"
#include "drivetwin/engine/robot_start.hpp"

namespace drivetwin {
namespace {

/// The joint that an actuator acts on directly, or -1.
int actuated_joint(const mjModel& m, int actuator) {
  const int type = m.actuator_trntype[actuator];
  return type == mjTRN_JOINT || type == mjTRN_JOINTINPARENT ? m.actuator_trnid[2 * actuator] : -1;
}

std::vector<int> choose_joints(const mjModel& m, const std::vector<std::string>& driven) {
  std::vector<int> joints = driven.empty() ? drivable_joints(m) : std::vector<int>();
  std::vector<std::string> names;
  for (int joint = 0; joint < m.njnt; ++joint) names.push_back(joint_name(m, joint));
  for (const std::string& name : driven) {
    joints.push_back(index_of("joint", name, names));
    if (m.jnt_type[joints.back()] != mjJNT_HINGE) {
      throw InputError("joint '{}' is not a hinge, and only hinges can have a drive", name);
    }
  }
  std::ranges::sort(joints);
  joints.erase(std::ranges::unique(joints).begin(), joints.end());
  if (joints.empty()) {
    throw InputError(
        "the model has no hinge to drive: {}",
        std::count(m.jnt_type, m.jnt_type + m.njnt, mjJNT_HINGE) == 0
            ? "only hinges can have a drive"
            : "none has an actuator of its own. Name the joints, as in drives={'elbow': 'qdd_6'}");
  }
  if (std::ssize(joints) > kMostJoints) {
    throw InputError("{} driven joints: at most {} are allowed", joints.size(), kMostJoints);
  }
  return joints;
}

void note_list(std::vector<std::string>& notes, std::string_view lead,
               const std::vector<std::string>& names) {
  if (!names.empty()) notes.push_back(fmt::format("{} {}.", lead, fmt::join(names, ", ")));
}

std::string name_or_id(const mjModel& m, mjtObj type, int id) {
  const char* name = mj_id2name(&m, type, id);
  return name == nullptr ? fmt::format("#{}", id) : name;
}

bool contains(const std::vector<int>& ids, int id) { return std::ranges::count(ids, id) > 0; }

/// An actuator on a fixed tendon is replaced if all the tendon's joints have drives.
bool is_replaced(const mjModel& m, int actuator, const std::vector<int>& joints) {
  if (m.actuator_trntype[actuator] != mjTRN_TENDON) {
    return contains(joints, actuated_joint(m, actuator));
  }
  const int tendon = m.actuator_trnid[2 * actuator];
  if (m.wrap_type[m.tendon_adr[tendon]] != mjWRAP_JOINT) return false;
  const std::span pulled(m.wrap_objid + m.tendon_adr[tendon], m.tendon_num[tendon]);
  if (std::ranges::all_of(pulled, [&](int joint) { return contains(joints, joint); })) return true;
  for (const int joint : pulled) {
    if (!contains(joints, joint) || contains(drivable_joints(m), joint)) continue;
    throw InputError(
        "a drive on '{}' would fight actuator '{}': drive all the joints of its tendon, or none",
        joint_name(m, joint), name_or_id(m, mjOBJ_ACTUATOR, actuator));
  }
  return false;
}

/// Moves the replaced actuators into a group that is switched off. Returns how many stay.
int replace_actuators(mjModel& m, const std::vector<int>& joints, std::vector<std::string>& notes) {
  constexpr int kLastGroup = 30;
  int group = kLastGroup;
  while (group > 0 && std::count(m.actuator_group, m.actuator_group + m.nactuator, group) > 0)
    --group;
  m.opt.disableactuator |= 1 << group;
  std::vector<std::string> kept;
  for (int i = 0; i < m.nactuator; ++i) {
    if (is_replaced(m, i, joints)) {
      m.actuator_group[i] = group;
      m.actuator_damping[i] = m.actuator_armature[i] = 0;
      std::fill_n(m.actuator_dampingpoly + mjNPOLY * i, mjNPOLY, 0);
      continue;
    }
    kept.push_back(name_or_id(m, mjOBJ_ACTUATOR, i));
    if (m.actuator_delay[i] > m.actuator_history[2 * i] * kTickPeriod) {
      throw InputError("actuator '{}' needs nsample = {} for its delay at the drives' time step",
                       kept.back(), to_ticks(m.actuator_delay[i]) + 1);
    }
  }
  if (const auto replaced = m.nactuator - std::ssize(kept); replaced > 0) {
    notes.push_back(fmt::format("Drives replace {} of the model's actuators.", replaced));
  }
  if (kept.empty()) m.opt.disableflags |= mjDSBL_ACTUATION;
  note_list(notes, "These actuators stay; command them with the key actuator.NAME:", kept);
  return static_cast<int>(kept.size());
}

/// Armature, damping and friction loss stand in for a drive, so they would count twice.
void strip_stand_ins(mjModel& m, const std::vector<int>& joints, std::vector<std::string>& notes) {
  std::vector<std::string> stripped;
  for (const int joint : joints) {
    const int dof = m.jnt_dofadr[joint];
    if (m.dof_armature[dof] != 0 || m.dof_damping[dof] != 0 || m.dof_frictionloss[dof] != 0) {
      stripped.push_back(joint_name(m, joint));
    }
    m.dof_armature[dof] = m.dof_damping[dof] = m.dof_frictionloss[dof] = 0;
    std::fill_n(m.dof_dampingpoly + mjNPOLY * dof, mjNPOLY, 0);
  }
  note_list(notes, "The drives replace the model's armature, damping and friction loss on",
            stripped);
}

/// Weight that the replaced actuators carried is now the drives'. Passive compensation stays.
void settle_gravity_compensation(mjModel& m, Robot& robot) {
  const bool by_actuators =
      std::ranges::any_of(robot.joints, [&](int joint) { return m.jnt_actgravcomp[joint]; });
  for (const int joint : robot.joints) m.jnt_actgravcomp[joint] = false;
  std::vector<std::string> bodies;
  for (int body = 0; body < m.nbody; ++body) {
    if (!robot.has_body[body] || m.body_gravcomp[body] == 0) continue;
    bodies.push_back(name_or_id(m, mjOBJ_BODY, body));
    if (by_actuators) m.body_gravcomp[body] = 0;
  }
  note_list(robot.notes,
            by_actuators ? "The drives replace the actuators' gravity compensation of"
                         : "The model's gravcomp stays, and takes weight off the drives, on",
            bodies);
}

/// Whether an equality makes this joint follow another, as a URDF's mimic does.
bool is_follower(const mjModel& m, int joint) {
  for (int i = 0; i < m.neq; ++i) {
    if (m.eq_type[i] == mjEQ_JOINT && m.eq_active0[i] && m.eq_obj1id[i] == joint) return true;
  }
  return false;
}

void note_undriven_joints(const mjModel& m, Robot& robot) {
  std::vector<std::string> followers;
  std::vector<std::string> others;
  for (int joint = 0; joint < m.njnt; ++joint) {
    if (!robot.has_body[m.jnt_bodyid[joint]] || robot.drives(joint)) continue;
    (is_follower(m, joint) ? followers : others).push_back(joint_name(m, joint));
  }
  note_list(robot.notes, "These joints have no drive, and follow another:", followers);
  note_list(robot.notes, "These joints have no drive, and move as the model says:", others);
}

void note_silent_sensors(const mjModel& m, Robot& robot) {
  std::vector<std::string> silent;
  for (int i = 0; i < m.nsensor; ++i) {
    const int id = m.sensor_objid[i];
    if ((m.sensor_type[i] == mjSENS_ACTUATORFRC && is_replaced(m, id, robot.joints)) ||
        (m.sensor_type[i] == mjSENS_JOINTACTFRC && robot.drives(id))) {
      silent.push_back(name_or_id(m, mjOBJ_SENSOR, i));
    }
  }
  note_list(robot.notes,
            "The channel gear_torque replaces these sensors, which read zero:", silent);
}

/// Sensors are worked out only when they are read, so MuJoCo has no history of them.
void strip_sensor_timing(mjModel& m, std::vector<std::string>& notes) {
  std::vector<std::string> stripped;
  for (int i = 0; i < m.nsensor; ++i) {
    if (m.sensor_delay[i] == 0 && m.sensor_interval[2 * i] == 0) continue;
    stripped.push_back(name_or_id(m, mjOBJ_SENSOR, i));
    m.sensor_delay[i] = m.sensor_interval[2 * i] = 0;
  }
  note_list(notes, "These sensors read the present, without their delay or interval:", stripped);
}

std::vector<std::string> stored_notes(const mjModel& m) {
  std::vector<std::string> notes;
  for (int i = 0; i < m.ntext; ++i) {
    if (name_or_id(m, mjOBJ_TEXT, i).starts_with(kNotePrefix)) {
      notes.emplace_back(m.text_data + m.text_adr[i]);
    }
  }
  return notes;
}

void choose_integration(mjModel& m, bool all_driven, std::vector<std::string>& notes) {
  m.opt.timestep = kTickPeriod;
  m.opt.disableflags |= mjDSBL_AUTORESET;
  m.opt.enableflags &= ~(mjENBL_SLEEP | mjENBL_ENERGY | mjENBL_FWDINV);
  // Drives need one force evaluation a tick, which rules out Runge-Kutta.
  if (m.opt.integrator == mjINT_RK4) {
    m.opt.integrator = mjINT_IMPLICITFAST;
    notes.emplace_back("Steps of 50 us replace the model's Runge-Kutta integrator.");
  }
  if (all_driven) m.opt.integrator = mjINT_EULER;
}

/// The last site on a body or on those welded to it, or else the last of those bodies.
Attachment far_end(const mjModel& m, int body) {
  for (int site = static_cast<int>(m.nsite) - 1; site >= 0; --site) {
    if (m.body_weldid[m.site_bodyid[site]] == m.body_weldid[body]) return site_attachment(m, site);
  }
  int last = static_cast<int>(m.nbody) - 1;
  while (m.body_weldid[last] != m.body_weldid[body]) --last;
  return body_attachment(m, last);
}

}  // namespace

std::string joint_name(const mjModel& model, int joint) {
  const char* name = mj_id2name(&model, mjOBJ_JOINT, joint);
  return name == nullptr ? fmt::format("joint_{}", joint) : name;
}

std::vector<int> drivable_joints(const mjModel& model) {
  std::vector<bool> actuated(model.njnt);
  for (int joint = 0; joint < model.njnt && model.nactuator == 0; ++joint) {
    actuated[joint] = !is_follower(model, joint);
  }
  for (int i = 0; i < model.nactuator; ++i) {
    if (const int joint = actuated_joint(model, i); joint >= 0) actuated[joint] = true;
  }
  std::vector<int> joints;
  for (int joint = 0; joint < model.njnt; ++joint) {
    if (actuated[joint] && model.jnt_type[joint] == mjJNT_HINGE) joints.push_back(joint);
  }
  return joints;
}

Robot::Robot(SharedModel source, const std::vector<std::string>& driven)
    : original(std::move(source)), joints(choose_joints(*original, driven)) {
  const MujocoGuard guard;
  mjModel& m = *mj_copyModel(nullptr, original.get());
  model = share_model(&m);
  std::vector<bool> has_tree(m.ntree);
  for (const int joint : joints) {
    joint_names.push_back(joint_name(m, joint));
    has_tree[m.body_treeid[m.jnt_bodyid[joint]]] = true;
  }
  for (int body = 0; body < m.nbody; ++body) {
    has_body.push_back(m.body_treeid[body] >= 0 && has_tree[m.body_treeid[body]]);
    const bool is_driven =
        std::ranges::any_of(joints, [&](int joint) { return m.jnt_bodyid[joint] == body; });
    carrier.push_back(is_driven || body == 0 ? body : carrier[m.body_parentid[body]]);
  }
  notes = stored_notes(m);
  const int kept_actuators = replace_actuators(m, joints, notes);
  strip_stand_ins(m, joints, notes);
  settle_gravity_compensation(m, *this);
  note_undriven_joints(m, *this);
  note_silent_sensors(m, *this);
  strip_sensor_timing(m, notes);
  choose_integration(m, kept_actuators == 0 && m.ntendon == 0 && m.nv == std::ssize(joints), notes);
  choose_start(m, *this);
  lockstep_reason = find_lockstep_reason(*this);
  if (!lockstep_reason.empty()) {
    notes.push_back(
        fmt::format("The robot runs in lockstep, which is slower, as {}.", lockstep_reason));
  }
}

Attachment Robot::tip(std::string_view name) const {
  const mjModel& m = *model;
  if (name.empty()) {
    if (mj_name2id(&m, mjOBJ_SITE, "tip") >= 0) return find_attachment(m, "tip");
    return far_end(m, m.jnt_bodyid[joints.back()]);
  }
  int body = -1;
  if (name.starts_with('#')) std::from_chars(name.data() + 1, name.data() + name.size(), body);
  return body >= 0 && body < m.nbody ? body_attachment(m, body) : find_attachment(m, name);
}

}  // namespace drivetwin
