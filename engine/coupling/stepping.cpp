// How the mechanism cuts time into steps, and how MuJoCo takes one.

#include <Eigen/Geometry>
#include <algorithm>
#include <array>
#include <cmath>

#include "drivetwin/engine/coupling/mechanism.hpp"
#include "drivetwin/engine/coupling/rolling.hpp"
#include "drivetwin/engine/coupling/vectors.hpp"

namespace drivetwin {
namespace {

/// Steps end on multiples of their length, so that long ones line up with the slow loop.
constexpr std::array<Tick, 8> kLengths{LongStep::kLongest, 60, 40, kSlowTicks, 10, 5, 2, 1};
constexpr double kLargestTurn = 4e-3;    // rad in a step, while points hold their Jacobians
constexpr double kSurpriseSpeed = 1.25;  // m/s: what a body near a surface may gain, over a step
constexpr double kRestingSpeed = 0.05;   // m/s: a slower loose object needs no short steps
constexpr double kSettled = 1e-6;        // m/s2 or rad/s2 that a further sweep changes

Tick next_multiple(Tick tick, Tick length) { return (tick / length + 1) * length; }

void pack(const mjtNum* values, mjtSize count, std::vector<Lanes>& lanes) {
  for (int i = 0; i < count; ++i) lanes[i / kLanes][i % kLanes] = values[i];
}

/// One Euler step of length h carries a falling body farther than the ticks would, by
/// (h - tick) / 2 times its change of velocity. `velocity` is the one before, and is used up.
void correct_free_flight(const mjModel& m, mjData& d, Vector& velocity, double h) {
  for (int tree = 0; tree < m.ntree; ++tree) {
    const int first = m.tree_dofadr[tree];
    const int count = m.tree_dofnum[tree];
    const bool flies = std::ranges::all_of(
        std::array{d.qfrc_constraint, d.qfrc_applied, d.qfrc_passive, d.qfrc_actuator},
        [&](const mjtNum* force) { return mju_isZero(force + first, count) != 0; });
    for (int dof = first; dof < first + count; ++dof)
      velocity[dof] = flies ? velocity[dof] - d.qvel[dof] : 0;
  }
  mj_integratePos(&m, d.qpos, velocity.data(), (h - kTickPeriod) / 2);
}

void throw_on_warnings(const mjData& d) {
  for (const int warning : {mjWARN_INERTIA, mjWARN_CONTACTFULL, mjWARN_CNSTRFULL, mjWARN_BADQPOS,
                            mjWARN_BADQVEL, mjWARN_BADQACC}) {
    if (d.warning[warning].number == 0) continue;
    throw MujocoError(std::string("MuJoCo: ") +
                      mju_warningText(warning, d.warning[warning].lastinfo));
  }
}

}  // namespace

/// How much nearer a body may get to a surface, with room to spare.
double Mechanism::closing_distance(Tick ticks) const {
  const double speed = lookout_.top_speed() + surroundings_.fastest_surface();
  return (2 * speed + kSurpriseSpeed) * to_seconds(ticks);
}

/// The time in which the first of the robot's contacts with surfaces uses up its leeway.
double Mechanism::contacts_hold_for() const {
  double rate = 1e-9;
  for (const ContactPoint& contact : robot_points_.contacts) {
    const Vector3 spin(mujoco_.data()->cvel + 6 * contact.body);
    rate = std::max({rate, lookout_.speed(contact.body) / contact.leeway.travel,
                     spin.cross(to_vector(contact.axes[2])).norm() / contact.leeway.tilt});
  }
  return 1 / rate;
}

/// The length that the constraints allow, or zero for lockstep.
Tick Mechanism::choose_length(Tick tick) {
  mjModel& m = *mujoco_.model();
  mjData& d = *mujoco_.data();
  lookout_.measure_speeds(m, d, to_seconds(tick - step_start_));
  Tick length = LongStep::kLongest;
  if (has_loose_objects_ || !fingers_.empty()) {
    // A push can set fingers moving at once, which the drives cannot.
    const bool abrupt = has_loose_objects_ || surroundings_.has_pushes();
    length = std::clamp<Tick>(to_ticks(robot_->original->opt.timestep), 1,
                              abrupt ? kSlowTicks : 2 * kSlowTicks);
    const double margin = closing_distance(length);
    const auto moves = [&](int body) { return lookout_.speed(body) > kRestingSpeed; };
    if (surroundings_.loose_object_near(m, d, margin, moves)) return 0;
    if (surroundings_.reach_fingers(m, d, margin)) fingers_.disturb(tick);
    if (!fingers_.are_still(tick)) return 0;
  }
  if (length > kSlowTicks && lookout_.is_clear(m, d, to_seconds(length))) return length;
  const bool can_follow = lookout_.is_clear(m, d, kSlowPeriod) ||
                          lookout_.adopt(m, d, kSlowPeriod, robot_points_.constraints);
  return can_follow ? std::min<Tick>(length, kSlowTicks) : 0;
}

void Mechanism::begin_step(Tick tick, std::span<Block> blocks) {
  const Tick pushes_change = surroundings_.update_pushes(tick);
  Tick longest = 0;
  robot_points_.constraints.clear();
  if (always_lockstep_) {
    lookout_.forget();
    fingers_.disturb(tick);
  } else {
    load_links(blocks, kTickPeriod / 2);
    mj_kinematics(&model(), mujoco_.data());
    mj_comPos(&model(), mujoco_.data());
    mj_comVel(&model(), mujoco_.data());
    longest = choose_length(tick);
  }
  step_start_ = tick;
  lockstep_ = longest == 0;
  step_end_ = std::min(lockstep_ ? next_multiple(tick, kSlowTicks) : tick + longest, pushes_change);
  if (lockstep_) {
    long_step_.forget();
  } else {
    begin_long_step(tick, blocks);
  }
}

void Mechanism::begin_long_step(Tick tick, std::span<Block> blocks) {
  mjModel& m = *mujoco_.model();
  mjData& d = *mujoco_.data();
  if (m.ntendon > 0) mj_tendon(&m, &d);
  fingers_.lock(m, d);
  mj_factorM(&m, &d);
  long_step_.refresh(m, d, dofs_, tip_, torque_scale_);

  if (!robot_points_.contacts.empty()) step_end_ = std::min(step_end_, tick + kSlowTicks);
  surroundings_.find_contacts(m, d, true, closing_distance(step_end_ - tick), robot_points_);

  double allowed = std::min(long_step_.trusted_ticks(), static_cast<double>(step_end_ - tick));
  const bool near_contact = !robot_points_.contacts.empty() || !robot_points_.constraints.empty();
  if (near_contact || surroundings_.has_moving_pushes()) {
    allowed = std::min<double>(allowed, kSlowTicks);
  }
  if (near_contact || surroundings_.has_point_pushes()) {
    double fastest = 1e-9;
    for (const int dof : dofs_) fastest = std::max(fastest, std::abs(d.qvel[dof]));
    allowed = std::clamp(kLargestTurn * kTickRate / fastest, 1.0, allowed);
  }
  allowed = std::min(allowed, contacts_hold_for() * kTickRate);
  const Tick length = *std::ranges::find_if(kLengths, [&](Tick candidate) {
    return static_cast<double>(candidate) <= allowed || candidate == 1;
  });
  const Tick grid = std::min<Tick>(length, kSlowTicks);
  step_end_ = std::min(step_end_, (tick + length) / grid * grid);

  const double lead = to_seconds(step_end_ - tick - 1) / 2;
  for (std::size_t k = 0; k < blocks.size(); ++k) {
    velocity_[k] = blocks[k].now.link_velocity;
    blocks[k].now.push_torque = 0.0;
  }
  surroundings_.complete({m, d, dofs_, velocity_.data(), tick, lead, m.body_weldid[tip_.body]},
                         true, robot_points_);
  load_joint_pushes(tick, lead);
  now = {};
  now.tip_position = to_lanes(tip_.position(d));
  tool_force = 0.0;
  geom_contacts.clear();
}

void Mechanism::load_joint_pushes(Tick tick, double lead) {
  if (!has_joint_pushes_ && !surroundings_.has_pushes()) return;
  has_joint_pushes_ = surroundings_.joint_torques(tick, lead, push_torque_, push_torque_rate_);
  push_torque_rate_ *= kTickPeriod;
  pack(push_torque_.data(), push_torque_.size(), joint_push_);
  pack(push_torque_rate_.data(), push_torque_rate_.size(), joint_push_rate_);
}

void Mechanism::end_step(Tick tick, std::span<const Block> blocks) {
  const bool under_way = tick > step_start_ && step_end_ > step_start_;
  if (under_way && !lockstep_ && (has_loose_objects_ || !fingers_.empty())) {
    // The driven joints only stand in here, and their result is not used.
    load_links(blocks, kTickPeriod / 2);
    mjModel& m = *mujoco_.model();
    mjData& d = *mujoco_.data();
    const mjOption of_ticks = m.opt;
    m.opt.timestep = to_seconds(tick - step_start_);
    // Or the solver would accept last step's answer, whose forces make a light finger jitter.
    if (!fingers_.empty()) m.opt.tolerance *= 1e-4;
    mju_zero(d.qfrc_applied, static_cast<int>(m.nv));
    fingers_.forward_with_given_arm(m, d);
    step_mujoco(step_start_, false);
    book_work(fingers_.dofs());
    fingers_.watch(m, d, earlier_velocity_, tick, torque_scale_);
    fingers_.owe_recoil();
    correct_free_flight(m, d, earlier_velocity_, m.opt.timestep);
    m.opt = of_ticks;
  }
  step_end_ = step_start_;
}

void Mechanism::step_with_mujoco(Tick tick, std::span<Block> blocks) {
  const mjModel& m = model();
  mjData& d = *mujoco_.data();
  load_links(blocks, 0);
  mj_checkPos(&m, &d);
  mj_checkVel(&m, &d);
  throw_on_warnings(d);
  mj_fwdPosition(&m, &d);
  // Coriolis forces belong to the tick, and the stored velocity to half a tick before it. Making
  // up for that keeps the energy; constraints need the velocity as MuJoCo stores it.
  if (d.nefc == 0) load_links(blocks, kTickPeriod / 2);
  mj_fwdVelocity(&m, &d);
  load_links(blocks, 0);

  load_joint_pushes(tick, 0);
  mju_zero(d.qfrc_applied, static_cast<int>(m.nv));
  for (int j = 0; j < std::ssize(dofs_); ++j) {
    const int k = j / kLanes;
    d.qfrc_applied[dofs_[j]] = blocks[k].link_torque[j % kLanes] + joint_push_[k][j % kLanes];
  }
  fingers_.apply_recoil(d);
  const Vector3 tip = tip_.position(d);
  mj_jac(&m, &d, tip_jacobian_.data(), nullptr, tip.data(), tip_.body);
  step_mujoco(tick, true);

  if (!always_lockstep_) fingers_.watch(m, d, earlier_velocity_, tick, torque_scale_);
  book_work(robot_dofs_);
  std::ranges::fill(torque_, Lanes());
  robot_points_.load_pushes(torque_.data());
  for (int j = 0; j < std::ssize(dofs_); ++j) {
    Block& b = blocks[j / kLanes];
    const int dof = dofs_[j];
    b.link_acceleration[j % kLanes] = (d.qvel[dof] - earlier_velocity_[dof]) * kTickRate;
    const double on_joint = joint_push_[j / kLanes][j % kLanes];
    joint_push_work_ -= on_joint * distance(dof);
    b.now.push_torque[j % kLanes] = on_joint + numbers(torque_.data())[dof];
  }
  now.tip_position = to_lanes(tip);
  for (const int dof : robot_dofs_) {
    now.tip_position += Lanes(tip_jacobian_(0, dof), tip_jacobian_(1, dof), tip_jacobian_(2, dof)) *
                        (d.qvel[dof] * kTickPeriod);
  }
  now.push_force = robot_points_.totals.push_force;
  sum_geom_contacts();
}

/// How far a dof went in MuJoCo's last step, at its mid-step velocity.
double Mechanism::distance(int dof) const {
  return (earlier_velocity_[dof] + mujoco_.data()->qvel[dof]) * (model().opt.timestep / 2);
}

void Mechanism::book_work(std::span<const int> dofs) {
  const mjData& d = *mujoco_.data();
  for (const int dof : dofs) {
    constraint_work_ -= d.qfrc_constraint[dof] * distance(dof);
    passive_work_ -=
        (d.qfrc_passive[dof] - d.qfrc_gravcomp[dof] + d.qfrc_actuator[dof]) * distance(dof);
  }
}

/// The rest of a MuJoCo step, after its position and velocity stages.
void Mechanism::step_mujoco(Tick tick, bool with_robot) {
  const mjModel& m = model();
  mjData& d = *mujoco_.data();
  const double h = m.opt.timestep;
  std::copy_n(d.qvel, m.nv, earlier_velocity_.data());
  mj_fwdActuation(&m, &d);
  mj_fwdAcceleration(&m, &d);
  apply_points(tick, h, with_robot);
  mj_fwdConstraint(&m, &d);
  mj_checkAcc(&m, &d);
  throw_on_warnings(d);
  std::copy_n(d.qfrc_constraint, m.nv, constraint_force_.data());
  (m.opt.integrator == mjINT_EULER ? mj_Euler : mj_implicit)(&m, &d);

  if (!robot_points_.empty() || !loose_points_.empty()) pack(d.qvel, m.nv, velocity_);
  loose_points_.advance(h, surroundings_.surfaces, velocity_.data());
  if (!with_robot) return;
  surroundings_.move_surfaces();
  robot_points_.advance(h, surroundings_.surfaces, velocity_.data());
}

/// Adds the forces of surfaces and pushes to MuJoCo's, beside last step's constraint forces.
void Mechanism::apply_points(Tick tick, double h, bool with_robot) {
  const mjModel& m = model();
  mjData& d = *mujoco_.data();
  if (surroundings_.surfaces.empty() && !surroundings_.has_point_pushes() &&
      robot_points_.empty() && loose_points_.empty()) {
    return;
  }
  pack(d.qvel, m.nv, velocity_);
  const Surroundings::Step step{
      m, d, all_dofs_, velocity_.data(), tick, 0, m.body_weldid[tip_.body]};
  bool applied = false;
  for (const bool on_robot : {true, false}) {
    if (on_robot ? !with_robot : !has_loose_objects_) continue;
    Interactions& points = on_robot ? robot_points_ : loose_points_;
    surroundings_.find_contacts(m, d, on_robot, 0, points);
    surroundings_.complete(step, on_robot, points);
    if (points.empty()) continue;

    const auto loaded = [&](const mjtNum* others) {
      pack(others, m.nv, torque_);
      points.load_pushes(torque_.data());
      points.load_contacts(torque_.data());
      return numbers(torque_.data());
    };
    mj_solveM(&m, &d, d.qacc, loaded(constraint_force_.data()), 1);
    mju_addTo(d.qacc, d.qacc_smooth, static_cast<int>(m.nv));
    pack(d.qacc, m.nv, acceleration_);
    // One sweep is stable over one tick only. An object at rest needs no second one.
    const Eigen::Map<const Vector> acceleration(numbers(acceleration_.data()), m.nv);
    Eigen::Map<Vector> before(d.qacc, m.nv);
    for (Tick sweeps = to_ticks(h); sweeps > 0; --sweeps) {
      points.solve(h, surroundings_.surfaces, acceleration_.data());
      if ((acceleration - before).norm() < kSettled) break;
      before = acceleration;
    }
    std::copy_n(loaded(d.qfrc_applied), m.nv, d.qfrc_applied);
    if (!on_robot) resist_rolling(m, d, points);
    applied = true;
  }
  if (applied) mj_fwdAcceleration(&m, &d);
}

void Mechanism::sum_geom_contacts() {
  const mjModel& m = model();
  const mjData& d = *mujoco_.data();
  now.contact_force = robot_points_.totals.contact_force;
  tool_force = robot_points_.totals.tool_force;
  geom_contacts.clear();
  for (int i = 0; i < d.ncon; ++i) {
    const mjContact& contact = d.contact[i];
    const auto body = [&](int side) {
      return contact.geom[side] < 0 ? 0 : m.geom_bodyid[contact.geom[side]];
    };
    if (contact.efc_address < 0 || robot_->has_body[body(0)] == robot_->has_body[body(1)]) continue;
    std::array<mjtNum, 6> local{};
    mj_contactForce(&m, &d, i, local.data());
    // The contact's frame gives the force on its second geom.
    const int side = robot_->has_body[body(1)] ? 1 : 0;
    const Vector3 world =
        Matrix3::Map(contact.frame) * Vector3(local.data()) * (side == 1 ? 1 : -1);
    const Lanes force = to_lanes(world);
    geom_contacts.push_back({{contact.pos[0], contact.pos[1], contact.pos[2]}, force});
    now.contact_force += force;
    if (m.body_weldid[body(side)] == m.body_weldid[tip_.body]) tool_force += force;
  }
  now.contact_force_norm = std::sqrt(dot(now.contact_force, now.contact_force));
}

}  // namespace drivetwin
