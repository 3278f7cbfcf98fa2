#include "drivetwin/engine/robot_start.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>
#include <set>
#include <span>

#include "drivetwin/core/error.hpp"
#include "drivetwin/engine/contact_filter.hpp"

namespace drivetwin {
namespace {

constexpr double kNear = 2e-3;       // m: nearer parts keep `auto` in lockstep
constexpr double kDeep = 1e-3;       // m: a resting contact is shallower than this
constexpr double kLimitRoom = 0.02;  // of a joint's range
constexpr int kUnfoldingSteps = 25;  // of that size, towards the middle of each range

/// Two geoms, at least one of them on the robot, that are nearer than `kNear`.
struct Touch {
  GeomPair geoms;
  int first_body = 0;
  int second_body = 0;
  double depth = 0;
};

std::string body_name(const mjModel& m, int body) {
  const char* name = mj_id2name(&m, mjOBJ_BODY, body);
  return name == nullptr ? fmt::format("body #{}", body) : name;
}

/// Finds the touches in any pose, on a model of its own.
class Probe {
 public:
  Probe(const mjModel& model, const Robot& robot) : mujoco_(model), robot_(&robot) {
    mjModel& m = *mujoco_.model();
    for (mjtNum& gap : std::span(m.geom_gap, m.ngeom)) gap += kNear / 2;
    for (mjtNum& margin : std::span(m.body_margin, m.nbody)) margin += kNear / 2;
  }

  [[nodiscard]] std::vector<Touch> touches(const List& pose) const {
    const mjModel& m = *mujoco_.model();
    mjData& d = *mujoco_.data();
    std::ranges::copy(pose, d.qpos);
    mj_fwdKinematics(&m, &d);
    mj_collision(&m, &d);
    std::vector<Touch> found;
    for (const mjContact& contact : std::span(d.contact, d.ncon)) {
      const auto [first, second] = std::minmax(contact.geom[0], contact.geom[1]);
      if (first < 0) continue;
      const Touch touch{
          {first, second}, m.geom_bodyid[first], m.geom_bodyid[second], -contact.dist};
      if (robot_->has_body[touch.first_body] || robot_->has_body[touch.second_body]) {
        found.push_back(touch);
      }
    }
    return found;
  }

 private:
  Mujoco mujoco_;
  const Robot* robot_;
};

/// Whether both parts are the robot's, counting the base that is fixed to the world.
bool is_self_touch(const mjModel& m, const Touch& touch) {
  return m.body_rootid[touch.first_body] == m.body_rootid[touch.second_body];
}

/// MuJoCo ignores contact between a link and its parent, unless that is fixed to the world.
/// A first link that touches such a base at every angle is seated in it.
bool is_seated(const mjModel& m, const Probe& probe, List pose, const Touch& touch) {
  const bool first_is_base = m.body_weldid[touch.first_body] == 0;
  const int link = m.body_weldid[first_is_base ? touch.second_body : touch.first_body];
  const int base_geom = first_is_base ? touch.geoms.first : touch.geoms.second;
  const int joint = m.body_jntadr[link];
  if (m.body_weldid[m.geom_bodyid[base_geom]] != 0 || m.geom_type[base_geom] == mjGEOM_PLANE ||
      m.body_weldid[m.body_parentid[link]] != 0 || m.body_jntnum[link] != 1 ||
      m.jnt_type[joint] != mjJNT_HINGE) {
    return false;
  }
  if (is_self_touch(m, touch) && touch.depth > kDeep) return true;
  constexpr int kAngles = 8;
  const double low = m.jnt_limited[joint] ? m.jnt_range[2 * joint] : -std::numbers::pi;
  const double high = m.jnt_limited[joint] ? m.jnt_range[2 * joint + 1] : std::numbers::pi;
  for (int i = 0; i <= kAngles; ++i) {
    pose[m.jnt_qposadr[joint]] = low + (high - low) * i / kAngles;
    if (std::ranges::count(probe.touches(pose), touch.geoms, &Touch::geoms) == 0) return false;
  }
  return true;
}

void ignore_touches(mjModel& m, Robot& robot, std::string_view why, const auto& chosen) {
  const Probe probe(m, robot);
  std::set<GeomPair> pairs;
  std::set<std::string> names;
  for (const Touch& touch : probe.touches(robot.start_pose)) {
    if (pairs.contains(touch.geoms) || !chosen(probe, touch)) continue;
    pairs.insert(touch.geoms);
    names.insert(body_name(m, touch.first_body) + " and " + body_name(m, touch.second_body));
  }
  if (pairs.empty()) return;
  if (!ignore_contacts(m, pairs)) {
    throw InputError("too many parts {}: {}. Exclude these contacts in the model", why,
                     fmt::join(names, "; "));
  }
  robot.notes.push_back(
      fmt::format("Contact is off between parts that {}: {}.", why, fmt::join(names, "; ")));
}

/// Puts each joint that follows another where its equality wants it.
void place_followers(const mjModel& m, List& pose) {
  constexpr int kDegree = 4;
  for (int i = 0; i < m.neq; ++i) {
    if (m.eq_type[i] != mjEQ_JOINT || !m.eq_active0[i] || m.eq_obj2id[i] < 0) continue;
    const int follower = m.jnt_qposadr[m.eq_obj1id[i]];
    const int leader = m.jnt_qposadr[m.eq_obj2id[i]];
    double travel = 0;
    for (int power = kDegree; power >= 0; --power) {
      travel = travel * (pose[leader] - m.qpos0[leader]) + m.eq_data[mjNEQDATA * i + power];
    }
    pose[follower] = m.qpos0[follower] + travel;
  }
}

/// A keyframe may rest on a limit. A reference pose that does so is an accident of the drawing.
void enter_limits(const mjModel& m, Robot& robot) {
  for (const int joint : robot.joints) {
    double& position = robot.start_pose[m.jnt_qposadr[joint]];
    const double low = m.jnt_range[2 * joint];
    const double high = m.jnt_range[2 * joint + 1];
    const double room = std::min(position - low, high - position);
    if (!m.jnt_limited[joint] || room > 0 || (room == 0 && m.nkey > 0)) continue;
    position =
        std::clamp(position, std::lerp(low, high, kLimitRoom), std::lerp(high, low, kLimitRoom));
    robot.notes.push_back(fmt::format("{} would start {} its limit, so it starts at {:.3g} rad.",
                                      joint_name(m, joint), room < 0 ? "beyond" : "on", position));
  }
}

/// Opens a reference pose in which the robot is folded into itself.
void unfold(const mjModel& m, Robot& robot) {
  const Probe probe(m, robot);
  const auto is_folded = [&](const List& pose, double depth) {
    return std::ranges::any_of(probe.touches(pose), [&](const Touch& touch) {
      return is_self_touch(m, touch) && touch.depth > depth;
    });
  };
  if (!is_folded(robot.start_pose, kDeep)) return;
  List pose = robot.start_pose;
  for (int step = 0; step < kUnfoldingSteps; ++step) {
    List angles;
    for (const int joint : robot.joints) {
      double& position = pose[m.jnt_qposadr[joint]];
      const mjtNum* range = m.jnt_range + 2 * joint;
      const double stride = m.jnt_limited[joint] ? kLimitRoom * (range[1] - range[0]) : 0;
      position += std::clamp((range[0] + range[1]) / 2 - position, -stride, stride);
      angles.push_back(position);
    }
    place_followers(m, pose);
    if (is_folded(pose, -kNear)) continue;
    robot.start_pose = pose;
    robot.notes.push_back(
        fmt::format("The robot would start inside itself, so it starts at {:.3g} rad.",
                    fmt::join(angles, ", ")));
    return;
  }
}

/// MuJoCo would throw a floating robot out of the floor, hard enough to overload its gears.
void lift_out_of_floor(const mjModel& m, Robot& robot) {
  const Probe probe(m, robot);
  for (int joint = 0; joint < m.njnt; ++joint) {
    const int root = m.jnt_bodyid[joint];
    if (m.jnt_type[joint] != mjJNT_FREE || !robot.has_body[root]) continue;
    const auto depth_at = [&](const List& pose) {
      double depth = 0;
      for (const Touch& touch : probe.touches(pose)) {
        const bool on_floor =
            m.body_weldid[touch.first_body] == 0 && m.body_rootid[touch.second_body] == root;
        if (on_floor) depth = std::max(depth, touch.depth);
      }
      return depth;
    };
    const double depth = depth_at(robot.start_pose);
    List lifted = robot.start_pose;
    lifted[m.jnt_qposadr[joint] + 2] += depth;
    if (depth <= kDeep || depth_at(lifted) > kDeep) continue;
    robot.start_pose = lifted;
    robot.notes.push_back(fmt::format("{} would start in the floor, so it starts {:.3g} mm higher.",
                                      body_name(m, root), 1e3 * depth));
  }
}

void note_deepest_touch(const mjModel& m, Robot& robot) {
  const std::vector<Touch> touches = Probe(m, robot).touches(robot.start_pose);
  const auto deepest = std::ranges::max_element(touches, {}, &Touch::depth);
  if (deepest == touches.end() || deepest->depth <= kDeep) return;
  robot.notes.push_back(fmt::format(
      "{} and {} overlap by {:.3g} mm in the model's start pose, and will be pushed apart.",
      body_name(m, deepest->first_body), body_name(m, deepest->second_body), 1e3 * deepest->depth));
}

/// The keyframe's controls or, where it has none, those at which position servos hold still.
void choose_controls(const mjModel& m, Robot& robot) {
  robot.start_control.assign(m.nu, 0);
  if (m.nkey > 0) std::copy_n(m.key_ctrl, m.nu, robot.start_control.begin());
  if (std::ranges::count(robot.start_control, 0) < m.nu) return;
  const Mujoco mujoco(m);
  std::ranges::copy(robot.start_pose, mujoco.data()->qpos);
  mj_fwdPosition(&m, mujoco.data());
  for (int i = 0; i < m.nactuator; ++i) {
    const mjtNum* bias = m.actuator_biasprm + mjNBIAS * i;
    const double gain = m.actuator_gainprm[mjNGAIN * i];
    if (m.actuator_biastype[i] != mjBIAS_AFFINE || m.actuator_gaintype[i] != mjGAIN_FIXED ||
        m.actuator_dyntype[i] == mjDYN_INTEGRATOR || bias[1] >= 0 || gain == 0) {
      continue;
    }
    const double length = mujoco.data()->actuator_length[m.actuator_outadr[i]];
    robot.start_control[m.actuator_ctrladr[i]] = -(bias[0] + bias[1] * length) / gain;
  }
}

}  // namespace

void choose_start(mjModel& model, Robot& robot) {
  const mjtNum* pose = model.nkey > 0 ? model.key_qpos : model.qpos0;
  robot.start_pose.assign(pose, pose + model.nq);
  if (model.nkey > 0) {
    const char* name = mj_id2name(&model, mjOBJ_KEY, 0);
    robot.notes.push_back(
        fmt::format("The start pose is the keyframe {}.", name != nullptr ? name : "#0"));
  }
  enter_limits(model, robot);
  place_followers(model, robot.start_pose);
  ignore_touches(model, robot, "are seated in each other",
                 [&](const Probe& probe, const Touch& touch) {
                   return is_seated(model, probe, robot.start_pose, touch);
                 });
  if (model.nkey == 0) unfold(model, robot);
  ignore_touches(model, robot, "start inside each other", [&](const Probe&, const Touch& touch) {
    return is_self_touch(model, touch) && touch.depth > kDeep;
  });
  lift_out_of_floor(model, robot);
  note_deepest_touch(model, robot);
  choose_controls(model, robot);
}

}  // namespace drivetwin
