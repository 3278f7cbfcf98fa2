#include "drivetwin/engine/simulation.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "drivetwin/engine/drive/configure.hpp"
#include "drivetwin/engine/simulation_state.hpp"
#include "drivetwin/engine/ticks.hpp"

namespace drivetwin {
namespace {

Setup validated(const Robot& robot, Setup setup) {
  if (std::ssize(setup.drives) != robot.joint_count()) {
    throw InputError("{} drives for {} joints", setup.drives.size(), robot.joint_count());
  }
  for (int j = 0; j < robot.joint_count(); ++j) {
    setup.drives[j].validate(fmt::format("drive.{}.", robot.joint_names[j]));
  }
  const Options& options = setup.options;
  const double ticks = kTickRate / options.control_rate;
  if (!(std::abs(ticks - std::round(ticks)) < 1e-3 && ticks > 0.5)) {
    throw InputError("control_rate = {:g}: must divide {} Hz; the nearest are {:.8g} and {:.8g}",
                     options.control_rate, kTickRate, kTickRate / std::ceil(ticks),
                     kTickRate / std::floor(ticks));
  }
  spread("start_position", options.start_position, Vector::Zero(robot.joint_count()));
  spread("start_velocity", options.start_velocity, Vector::Zero(robot.joint_count()));
  if (robot.model->body_treeid[robot.tip(options.tip).body] < 0) {
    throw InputError("tip = \"{}\": that is fixed to the world", options.tip);
  }
  return setup;
}

Mechanism make_mechanism(const Robot& robot, const Setup& setup, const Mechanism* earlier) {
  Mechanism mechanism(robot, setup);
  if (earlier != nullptr) mechanism.take_loose_state(*earlier);
  return mechanism;
}

Drives start_drives(const Setup& setup, const Mechanism::Stance& stance) {
  Drives drives(setup.drives, setup.options.seed, stance.least_inertia);
  drives.start(stance.position, stance.velocity, stance.holding_torque);
  return drives;
}

List pose_of(const Mechanism& mechanism, const Drives& drives) {
  List pose(mechanism.model().nq);
  mechanism.read_pose(pose.data(), drives.blocks);
  return pose;
}

bool has_noise(const Setup& setup) {
  const Drive last = setup.drives.back().effective();
  return last.torque_sensor.noise > 0 || last.current_sensor.noise > 0;
}

/// Drives that share a bus share its source, so a change of one's voltage is a change of all.
void share_supply_changes(Setup& next, const Setup& present, const Drives& drives) {
  for (int j = 0; j < drives.joint_count(); ++j) {
    const double voltage = next.drives[j].supply.voltage;
    if (voltage == present.drives[j].supply.voltage) continue;
    for (int other = 0; other < drives.joint_count(); ++other) {
      if (drives.at_start(other).supply.voltage == drives.at_start(j).supply.voltage) {
        next.drives[other].supply.voltage = voltage;
      }
    }
  }
}

}  // namespace

Simulation::State::State(std::shared_ptr<const Robot> shared_robot, Setup first_setup,
                         const State* earlier)
    : robot(std::move(shared_robot)),
      setup(std::move(first_setup)),
      mechanism(make_mechanism(*robot, setup, earlier != nullptr ? &earlier->mechanism : nullptr)),
      stance(mechanism.stance(setup.options)),
      drives(start_drives(setup, stance)),
      start_pose(pose_of(mechanism, drives)),
      start_payload(setup.options.payload),
      believed_model(describe_robot(setup), setup.options.belief),
      host(robot->joint_count()) {
  mechanism.configure(setup, drives.link_armature(), mechanism.surroundings());
  host.configure(setup.options, has_noise(setup));
  host.measurement.target_position = host.target_origin = stance.position;
  host.measure(0, drives, mechanism.tool_force);
}

RobotModel::Description Simulation::State::describe_robot(const Setup& now) const {
  std::vector<Drive> known;
  for (int j = 0; j < robot->joint_count(); ++j) {
    known.push_back(known_drive(now.drives[j], drives.at_start(j)));
  }
  const List& gravity = now.options.gravity;
  return {robot->model,
          robot->joints,
          robot->joint_names,
          known,
          start_pose,
          robot->tip(now.options.tip),
          gravity.empty() ? Vector3(robot->model->opt.gravity) : to_vector3(gravity),
          start_payload};
}

Simulation::Simulation(std::shared_ptr<const Robot> robot, Setup setup) {
  refuse_mujoco_callbacks();
  const MujocoGuard guard;
  setup = validated(*robot, std::move(setup));
  state_ = std::make_unique<State>(std::move(robot), std::move(setup), nullptr);
}

Simulation::Simulation(const Simulation& other) : state_(std::make_unique<State>(*other.state_)) {}
Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

Simulation& Simulation::operator=(Simulation other) noexcept {
  state_ = std::move(other.state_);
  return *this;
}

void Simulation::apply(Change change) {
  refuse_mujoco_callbacks();
  const MujocoGuard guard;
  State& s = *state_;
  Setup next = validated(*s.robot, std::move(change.setup));
  if (s.begun) share_supply_changes(next, s.setup, s.drives);
  const bool new_plant = next.drives != s.setup.drives || next.options != s.setup.options;
  const bool new_scene = next.surfaces != s.setup.surfaces || next.pushes != s.setup.pushes;

  // First all that may be refused, on the side.
  std::optional<Surroundings> surroundings;
  if (new_plant || new_scene) surroundings.emplace(*s.robot, next);
  std::unique_ptr<State> restart;
  std::optional<RobotModel> believed;
  if (new_plant && !s.begun) restart = std::make_unique<State>(s.robot, next, &s);
  if (new_plant && s.begun) believed.emplace(s.describe_robot(next), next.options.belief);
  RobotModel& model = restart ? restart->believed_model : believed ? *believed : s.believed_model;

  const double period = to_seconds(to_ticks(1 / next.options.control_rate));
  if (!change.controller && new_plant && s.host.controller && !s.host.controller->kind().empty()) {
    change.controller = s.host.controller->clone();
    change.same_law = true;
  }
  if (Controller* controller =
          change.controller ? change.controller.get() : s.host.controller.get();
      controller != nullptr && (change.controller || new_plant)) {
    const MujocoGuard::Pause foreign_code;
    controller->prepare(model, period);
  }
  if (restart && !change.target && s.host.target) change.target = s.host.target->clone();
  Vector origin = (restart ? *restart : s).host.target_origin;
  if (change.target) {
    if (s.begun && !change.same_path) origin = s.host.target_at(s.tick);
    change.target->prepare(origin, &model);
  }
  std::optional<Vector> jump;
  if (change.controller && change.same_law) {
    jump = s.host.jump_of_edit(*change.controller, s.believed_model, model);
  }

  // Nothing below throws.
  if (restart) {
    restart->host.controller = std::move(s.host.controller);
    state_ = std::move(restart);
  } else if (surroundings) {
    const double stored = new_plant ? s.energy().stored() : 0;
    s.mechanism.end_step(s.tick, s.drives.blocks);
    if (new_plant) {
      s.drives.configure(next.drives, next.options.seed);
      s.believed_model = std::move(*believed);
      s.host.configure(next.options, has_noise(next));
    }
    s.mechanism.configure(next, s.drives.link_armature(), std::move(*surroundings));
    s.setup = std::move(next);
    if (new_plant) s.edit_work += stored - s.energy().stored();
  }
  Host& host = state_->host;
  if (change.controller) host.set_controller(std::move(change.controller), !change.same_law);
  if (jump) host.fade(state_->tick, *jump);
  if (change.target) {
    host.target = std::move(change.target);
    host.target_origin = origin;
    if (!change.same_path) host.target_start = state_->tick;
    host.sample_target(state_->tick, state_->drives);
  }
}

void Simulation::set_controller(std::unique_ptr<Controller> controller) {
  apply({setup(), std::move(controller), false, nullptr, false});
}

void Simulation::set_target(std::unique_ptr<Trajectory> target) {
  apply({setup(), nullptr, false, std::move(target), false});
}

std::unique_ptr<Controller> Simulation::exchange_controller(
    std::unique_ptr<Controller> controller) {
  state_->host.controller.swap(controller);
  return controller;
}

void Simulation::begin() { state_->begun = true; }

void Simulation::emergency_stop() {
  begin();
  state_->drives.emergency_stop();
}

void Simulation::clear_faults() {
  State& s = *state_;
  const auto faulted = [](const Block& b) { return (b.protection.state & kFaults).any(); };
  if (std::ranges::none_of(s.drives.blocks, faulted)) return;
  s.host.restart_from(s.drives);
  s.drives.clear_faults();
}

void Simulation::calibrate(int joint) {
  State& s = *state_;
  if (s.setup.drives.at(joint).motor.kind != Drive::Motor::Kind::pmsm) {
    throw InputError("joint '{}' has a DC motor, whose encoder needs no zero",
                     s.robot->joint_names[joint]);
  }
  begin();
  s.drives.calibrate(joint, s.stance.inertia[joint]);
}

void Simulation::set_control(int index, double value) {
  const MujocoGuard guard;
  state_->mechanism.end_step(state_->tick, state_->drives.blocks);
  state_->mechanism.set_control(state_->tick, index, value);
}

void Simulation::place_body(int body, const List& position, const List& velocity) {
  const MujocoGuard guard;
  state_->mechanism.end_step(state_->tick, state_->drives.blocks);
  state_->mechanism.place_body(body, position, velocity);
}

void Simulation::override_command(const Command& command) {
  state_->host.override_command(command);
}

const Measurement& Simulation::measure() {
  state_->host.measurement.model = &state_->believed_model;
  return state_->host.measurement;
}

void Simulation::State::diverge(std::string_view cause) {
  divergence = fmt::format("the simulation diverged by {:g} s: {}", to_seconds(tick), cause);
  for (const char* name :
       {"current_q", "current_d", "rotor_velocity", "link_velocity", "winding_temperature"}) {
    List values(robot->joint_count());
    read(channel_index(name), values.data());
    const auto bad =
        std::ranges::find_if(values, [](double x) { return !(std::abs(x) < kLargestSignal / 5); });
    if (bad == values.end()) continue;
    divergence =
        fmt::format("the simulation diverged by {:g} s: {} of joint '{}' is {:g}", to_seconds(tick),
                    name, robot->joint_names[bad - values.begin()], *bad);
    break;
  }
  throw DivergenceError(divergence);
}

void Simulation::State::run_span(Tick end, TickObserver* observer) {
  const TickSpan span{tick, end, end % host.period == 0, observer != nullptr ? &trace : nullptr};
  trace.first_tick = tick + 1;
  trace.count = static_cast<int>(end - tick);
  const bool finite = run_ticks(drives, mechanism, span);
  if (mechanism.in_lockstep()) lockstep_ticks += end - tick;
  tick = end;
  if (!finite) diverge("a signal is not finite");
  if (tick == mechanism.step_end()) mechanism.end_step(tick, drives.blocks);

  if (observer != nullptr) {
    const Measurement& m = host.measurement;
    trace.target_step = m.target_velocity * kTickPeriod;
    trace.first_target =
        m.target_position + m.target_velocity * (to_seconds(trace.first_tick) - m.time);
    trace.has_forces = mechanism.in_lockstep() || !mechanism.robot_points().empty();
  }
  if (span.ends_at_control_tick) host.measure(tick, drives, mechanism.tool_force);
}

void Simulation::advance(Tick end, Log* log, TickObserver* observer) {
  State& s = *state_;
  if (!s.divergence.empty()) throw DivergenceError(s.divergence + "; reset the simulation");
  if (end <= s.tick) return;
  refuse_mujoco_callbacks();
  const MujocoGuard guard;
  if (observer != nullptr) s.trace.link_position.resize(s.drives.blocks.size());
  while (s.tick < end) {
    const Tick since_control = s.tick % s.host.period;
    if (since_control == 0 && s.host.last_control_tick != s.tick) {
      s.host.control(s.tick, s.believed_model, s.drives);
    }
    s.begun = true;
    const Tick arrival = s.host.deliver(s.tick, s.drives);
    const Tick sample =
        log != nullptr && log->next_sample_tick() > s.tick ? log->next_sample_tick() : end + 1;
    try {
      if (s.tick >= s.mechanism.step_end()) s.mechanism.begin_step(s.tick, s.drives.blocks);
      s.run_span(std::min({end, arrival, sample, s.mechanism.step_end(),
                           s.tick - since_control + s.host.period,
                           (s.tick / kSlowTicks + 1) * kSlowTicks}),
                 observer);
    } catch (const MujocoError& error) {
      s.diverge(error.what());
    }
    if (s.tick == sample) s.add_sample(*log);
    if (observer != nullptr) observer->observe(s.trace);
  }
}

void Simulation::skip_to(Tick tick) {
  begin();
  state_->tick = tick;
}

std::string Simulation::archive_layout() {
  return fmt::format("drivetwin {} {} {} {}", DRIVETWIN_VERSION, mj_versionString(), sizeof(Block),
                     sizeof(State));
}

void Simulation::archive(Archive& archive) {
  const MujocoGuard guard;
  State& s = *state_;
  archive(s.tick, s.begun, s.edit_work, s.divergence, s.drives, s.mechanism, s.host);
}

}  // namespace drivetwin
