#include "drivetwin/engine/host.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace drivetwin {

Host::Host(int joints)
    : measurement(joints),
      report(joints),
      command_(joints),
      last_command_(joints),
      override_(joints) {
  fade_.fill(Vector::Zero(joints));
}

void Host::configure(const Options& options, bool noisy) {
  period = to_ticks(1 / options.control_rate);
  measurement.period = to_seconds(period);
  link_ = options.host;
  seed_ = options.seed;
  for (int axis = 0; axis < 3; ++axis) {
    wrist_streams_.seed(axis, noise_key(seed_, NoiseSource::wrist_sensor, axis));
  }
  wrist_noise_ = noisy ? options.wrist_sensor_noise : 0;
  // Ten time constants leave 0.3% of a jump; thirty leave nothing that matters.
  fade_gain_ = -std::expm1(-10 * measurement.period / options.handover_time);
  fade_length_ = to_ticks(3 * options.handover_time);
}

void Host::set_controller(std::unique_ptr<Controller> next, bool fresh) {
  controller = std::move(next);
  controller_is_fresh_ = controller_is_fresh_ || fresh;
  if (fresh) report = ControllerReport(static_cast<int>(command_.torque.size()));
  expect_jump();
}

void Host::restart_from(const Drives& drives) {
  last_command_.clear();
  for (int j = 0; j < drives.joint_count(); ++j) {
    last_command_.torque[j] = drives.blocks[j / kLanes].now.torque_command[j % kLanes];
  }
  controller_is_fresh_ = jump_expected_ = true;
}

void Host::override_command(const Command& command) {
  check(command, true);
  override_ = command;
  overridden_ = true;
}

void Host::measure(Tick tick, Drives& drives, const Lanes& tool_force) {
  drives.read_out(measurement, tick);
  const Lanes force = tool_force + wrist_noise_ * wrist_streams_.at(tick);
  measurement.measured_force = {force[0], force[1], force[2]};
  measurement.time = to_seconds(tick);
  sample_target(tick, drives);
}

void Host::sample_target(Tick tick, Drives& drives) {
  Measurement& m = measurement;
  if (target) {
    target->sample(to_seconds(tick - target_start), m.target_position, m.target_velocity,
                   m.target_acceleration);
  }
  for (int j = 0; j < drives.joint_count(); ++j) {
    SlowSignals& signals = drives.blocks[j / kLanes].slow;
    signals.target_position[j % kLanes] = m.target_position[j];
    signals.target_velocity[j % kLanes] = m.target_velocity[j];
  }
}

Vector Host::target_at(Tick tick) const {
  Vector position = target_origin;
  Vector velocity = position;
  Vector acceleration = position;
  if (target) target->sample(to_seconds(tick - target_start), position, velocity, acceleration);
  return position;
}

void Host::check(const Command& command, bool from_user) const {
  const Eigen::Index joints = measurement.measured_position.size();
  const auto check_field = [&](std::string_view name, const Vector& values, bool optional) {
    if (values.size() != joints) {
      throw InputError("a command's {} has {} values for {} joints", name, values.size(), joints);
    }
    for (Eigen::Index j = 0; j < joints; ++j) {
      if (std::isfinite(values[j]) || (optional && std::isnan(values[j]))) continue;
      const std::string message = fmt::format("at {:g} s the command's {} for joint {} is {}",
                                              measurement.time, name, j, values[j]);
      if (from_user) throw InputError("{}", message);
      throw DivergenceError(message);
    }
  };
  check_field("torque", command.torque, false);
  check_field("position", command.position, false);
  check_field("velocity", command.velocity, false);
  check_field("stiffness", command.stiffness, false);
  check_field("damping", command.damping, false);
  check_field("current_d", command.current_d, true);
  check_field("voltage", command.voltage, true);
  check_field("voltage_d", command.voltage_d, true);
}

void Host::run_controller() {
  const MujocoGuard::Pause foreign_code;
  if (controller_is_fresh_) controller->reset(measurement);
  controller_is_fresh_ = false;
  const auto joints = static_cast<int>(measurement.measured_position.size());
  if (command_.torque.size() != joints) command_ = Command(joints);
  command_.clear();
  controller->update(measurement, command_);
  check(command_, controller->kind().empty());
  controller->report(report);
}

/// What must be added to `command` and the fade, to give the torque that the last command gives
/// now.
Vector Host::jump_from_last(const Command& command, const RobotModel& model) const {
  Command last = last_command_;
  last.position += last.velocity * (measurement.time - to_seconds(last_control_tick));
  Vector jump(model.joint_count());
  for (int j = 0; j < jump.size(); ++j) {
    const double most = model.drive(j).limits.torque;
    const double before = std::clamp(last.torque_at(measurement, j), -most, most);
    jump[j] = before - command.torque_at(measurement, j) - fade_[2][j];
  }
  return jump;
}

std::optional<Vector> Host::jump_of_edit(const Controller& edited, RobotModel& model,
                                         RobotModel& edited_model) const {
  if (jump_expected_ || last_control_tick < 0 || fade_length_ == 0 || edited.kind().empty())
    return {};
  const auto rehearse = [this](const Controller& law, RobotModel& belief) {
    Measurement m = measurement;
    m.model = &belief;
    Command command(belief.joint_count());
    command.clear();
    law.clone()->update(m, command);
    return command;
  };
  const Command before = rehearse(*controller, model);
  const Command after = rehearse(edited, edited_model);
  // The jump from the last command includes the law's own response, which frequent edits would
  // fade away. That between the two laws includes a new target. Only what both share is the edit's.
  Vector jump = jump_from_last(after, edited_model);
  for (int j = 0; j < jump.size(); ++j) {
    const double between = before.torque_at(measurement, j) - after.torque_at(measurement, j);
    jump[j] = std::clamp(jump[j], std::min(between, 0.0), std::max(between, 0.0));
  }
  return jump;
}

void Host::fade(Tick tick, const Vector& jump) {
  for (Vector& lag : fade_) lag += jump;
  fade_end_ = tick + fade_length_;
  jump_expected_ = false;
}

/// Keeps the torque where it was at the moment of a change, and lets go of it smoothly.
void Host::hand_over(Tick tick, const RobotModel& model) {
  if (jump_expected_ && last_control_tick >= 0 && fade_length_ > 0) {
    fade(tick, jump_from_last(command_, model));
  }
  jump_expected_ = false;
  if (tick >= fade_end_) return;
  command_.torque += fade_[2];
  fade_[2] += fade_gain_ * (fade_[1] - fade_[2]);
  fade_[1] += fade_gain_ * (fade_[0] - fade_[1]);
  fade_[0] *= 1 - fade_gain_;
  if (tick + period >= fade_end_) fade_.fill(Vector::Zero(model.joint_count()));
}

void Host::control(Tick tick, RobotModel& model, Drives& drives) {
  measurement.model = &model;
  if (overridden_) {
    std::swap(command_, override_);
    overridden_ = false;
    controller_is_fresh_ = jump_expected_ = true;
  } else if (controller) {
    run_controller();
    hand_over(tick, model);
    for (int j = 0; j < drives.joint_count(); ++j) {
      SlowSignals& signals = drives.blocks[j / kLanes].slow;
      signals.stiffness_demand[j % kLanes] = report.stiffness_demand[j];
      signals.disturbance_estimate[j % kLanes] = report.disturbance_estimate[j];
      signals.collision[j % kLanes] = report.collision ? 1 : 0;
    }
  } else {
    last_control_tick = tick;
    return;
  }
  send(tick, drives);
  std::swap(last_command_, command_);
  last_control_tick = tick;
}

void Host::send(Tick tick, Drives& drives) {
  const auto draw = [&](NoiseSource source) {
    return uniform_noise(noise_key(seed_, source), tick);
  };
  if (link_.loss > 0 && draw(NoiseSource::host_loss) < link_.loss) return;
  if (link_.delay == 0 && link_.jitter == 0 && flying_ == 0) {
    drives.receive(command_);
    return;
  }
  if (flying_ == in_flight_.size()) {
    std::ranges::rotate(in_flight_, in_flight_.begin() + static_cast<std::ptrdiff_t>(oldest_));
    oldest_ = 0;
    in_flight_.emplace_back();
  }
  InFlight& slot = in_flight_[(oldest_ + flying_++) % in_flight_.size()];
  slot.arrival = tick + to_ticks(link_.delay + link_.jitter * draw(NoiseSource::host_jitter));
  slot.command = command_;
}

Tick Host::deliver(Tick tick, Drives& drives) {
  for (; flying_ > 0; --flying_, oldest_ = (oldest_ + 1) % in_flight_.size()) {
    const InFlight& next = in_flight_[oldest_];
    if (next.arrival > tick) return next.arrival;
    drives.receive(next.command);
  }
  return std::numeric_limits<Tick>::max();
}

void Host::archive(Archive& a) {
  a(measurement);
  a(report.stiffness_demand, report.disturbance_estimate, report.tip_stiffness, report.collision);
  a(last_control_tick, last_command_, override_, overridden_, controller_is_fresh_, jump_expected_,
    fade_, fade_end_, in_flight_, oldest_, flying_);
  if (controller) a(*controller);
}

}  // namespace drivetwin
