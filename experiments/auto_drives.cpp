#include "drivetwin/experiments/auto_drives.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "drivetwin/core/error.hpp"
#include "drivetwin/experiments/scenario.hpp"

namespace drivetwin {
namespace {

/// Zero if neither the joint nor an actuator on it has a limit.
double torque_limit(const mjModel& m, int joint) {
  const auto magnitude = [](const mjtNum* range) {
    return std::max(std::abs(range[0]), std::abs(range[1]));
  };
  if (m.jnt_actfrclimited[joint]) return magnitude(m.jnt_actfrcrange + 2 * joint);
  double limit = 0;
  for (int i = 0; i < m.nactuator; ++i) {
    if (m.actuator_trntype[i] != mjTRN_JOINT || m.actuator_trnid[2 * i] != joint) continue;
    const double gear = std::abs(m.actuator_gear[6 * m.actuator_outadr[i]]);
    const int control = m.actuator_ctrladr[i];
    const bool is_motor = m.actuator_biastype[i] == mjBIAS_NONE &&
                          m.actuator_gaintype[i] == mjGAIN_FIXED &&
                          m.actuator_dyntype[i] != mjDYN_INTEGRATOR;
    if (m.actuator_forcelimited[i]) {
      limit += gear * magnitude(m.actuator_forcerange + 2 * i);
    } else if (is_motor && m.actuator_ctrllimited[control]) {
      limit += gear * std::abs(m.actuator_gainprm[mjNGAIN * i]) *
               magnitude(m.actuator_ctrlrange + 2 * control);
    }
  }
  return limit;
}

/// An upper bound: everything beyond the joint stretched out in a line, and level.
/// On a floating base the far end may be a foot, which carries half the robot.
double gravity_load(const mjModel& m, int joint, double payload) {
  const int root = m.jnt_bodyid[joint];
  List reach(m.nbody, -1);
  reach[root] = mju_norm3(m.jnt_pos + 3 * joint);
  double moment = 0;
  double farthest = 0;
  for (int body = root; body < m.nbody; ++body) {
    if (body != root && reach[m.body_parentid[body]] < 0) continue;
    if (body != root) reach[body] = reach[m.body_parentid[body]] + mju_norm3(m.body_pos + 3 * body);
    const double arm = reach[body] + mju_norm3(m.body_ipos + 3 * body);
    moment += m.body_mass[body] * arm;
    farthest = std::max(farthest, arm);
  }
  const int base = m.body_rootid[root];
  const bool floats = m.body_jntnum[base] > 0 && m.jnt_type[m.body_jntadr[base]] == mjJNT_FREE;
  if (floats) moment = std::max(moment, m.body_subtreemass[base] / 2 * farthest);
  return (moment + payload * farthest) * mju_norm3(m.opt.gravity);
}

}  // namespace

std::vector<DriveChoice> choose_drives(const Robot& robot, double payload) {
  constexpr std::array kPresets{"harmonic_14", "harmonic_17", "harmonic_20", "harmonic_25",
                                "harmonic_32"};
  std::vector<Drive> drives;
  for (const char* preset : kPresets) drives.push_back(load_drive(preset));
  std::vector<DriveChoice> choices;
  for (const int joint : robot.joints) {
    const double limit = torque_limit(*robot.original, joint);
    const double weight = gravity_load(*robot.original, joint, payload);
    const double load = limit > 0 ? limit : weight;
    const auto rating = [&](const Drive& drive) {
      return limit > 0 ? drive.limits.torque : drive.gear.rated_torque.value_or(0);
    };
    std::size_t size = 0;
    while (size + 1 < drives.size() && rating(drives[size]) < load) ++size;
    choices.push_back(
        {kPresets[size],
         fmt::format("{} {:.{}g} Nm{}", limit > 0 ? "torque limit" : "gravity load up to", load,
                     load < 999 ? 3 : 6,
                     rating(drives[size]) < load ? ", more than the largest preset gives" : ""),
         weight > 0 && weight < drives[size].friction.coulomb});
  }
  return choices;
}

}  // namespace drivetwin
