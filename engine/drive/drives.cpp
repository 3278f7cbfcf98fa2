#include "drivetwin/engine/drive/drives.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "drivetwin/engine/drive/configure.hpp"
#include "drivetwin/engine/drive/mechanics.hpp"
#include "drivetwin/engine/drive/sensors.hpp"
#include "drivetwin/engine/drive/slow_loop.hpp"

namespace drivetwin {
namespace {

Lanes spring_energy(const GearLanes& g, const Lanes& strain) {
  const Lanes engaged = abs(strain);
  const Lanes past_first = max(engaged - g.knee_twist[0], 0.0);
  const Lanes past_second = max(engaged - g.knee_twist[1], 0.0);
  return 0.5 * (g.stiffness[0] * engaged * engaged +
                (g.stiffness[1] - g.stiffness[0]) * past_first * past_first +
                (g.stiffness[2] - g.stiffness[1]) * past_second * past_second);
}

/// What the sliders' springs hold, less the work of their share of the first loading.
Lanes slider_energy(const GearLanes& g, const Lanes& engaged) {
  Lanes energy;
  for (int i = 0; i < 2; ++i) {
    const Lanes first = limit(engaged, g.slider_travel[i]);
    energy +=
        g.slider_stiffness[i] * (0.5 * g.slider[i] * g.slider[i] - first * (engaged - 0.5 * first));
  }
  return energy;
}

/// Velocities belong to half a tick ago, so positions are taken back to that moment too.
Lanes elastic_energy(const Block& b) {
  const GearLanes& g = b.gear;
  const Lanes twist_rate = b.now.rotor_velocity * g.speed_ratio - b.now.link_velocity;
  const Lanes engaged = g.engaged_twist - select(g.in_play, 0.0, twist_rate * (kTickPeriod / 2));
  const Lanes play = b.now.gear_twist - twist_rate * (kTickPeriod / 2) - engaged;
  return spring_energy(g, engaged) + slider_energy(g, g.engaged_twist) + g.preload * abs(play);
}

Lanes magnetic_energy(const Block& b) {
  const MotorLanes& m = b.motor;
  const Lanes half_step = b.now.rotor_velocity * (kTickPeriod / 2);
  const Lanes cogging_turns = (b.rotor.angle - half_step / kTurn) * m.cogging_periods;
  // The windings are half a tick ahead of the rotor; the last term is the work under way.
  return 0.5 * m.power_factor *
             (m.step_inductance.d * b.now.current_d * b.now.current_d +
              m.step_inductance.q * b.now.current_q * b.now.current_q) +
         m.cogging_torque / m.cogging_periods * rotation_of_turns(cogging_turns).cos +
         b.now.motor_torque * half_step;
}

/// An encoder that comes back has missed whole turns, so they are taken from the link encoder.
void recount_turns(Block& b, const Mask& where) {
  FirmwareLanes& f = b.firmware;
  const Lanes turn_at_joint = kTurn * b.gear.inverse_ratio;
  f.reading = select(where, read_motor_encoder(b, b.rotor.angle, 0), f.reading);
  const Lanes turns = round((b.slow.measured_link_position - f.home) / turn_at_joint - f.reading);
  f.encoder_turns = select(where, turns, f.encoder_turns);
}

/// A new ratio in mid-run leaves the joint's position and speed as they are, not the rotor's.
void change_ratio(Block& b, int lane, double ratio) {
  const double old_inverse = b.gear.inverse_ratio[lane];
  if (old_inverse == 0 || old_inverse == 1 / ratio) return;
  const double factor = ratio * old_inverse;
  const double turns = (b.rotor.turns[lane] + b.rotor.angle[lane]) * factor;
  FirmwareLanes& f = b.firmware;
  f.reading[lane] -= b.sensors.encoder_direction[lane] * b.rotor.angle[lane];
  b.rotor.turns[lane] = std::round(turns);
  b.rotor.angle[lane] = turns - std::round(turns);
  f.reading[lane] += b.sensors.encoder_direction[lane] * b.rotor.angle[lane];
  f.home[lane] =
      b.now.measured_position[lane] - (f.encoder_turns[lane] + f.reading[lane]) * kTurn / ratio;
  f.speed[lane] *= factor;
  b.now.rotor_velocity[lane] *= factor;
  b.gear.speed_ratio[lane] /= factor;
}

}  // namespace

Drives::Drives(std::vector<Drive> drives, int seed, Vector least_link_inertia)
    : blocks((drives.size() + kLanes - 1) / kLanes),
      status_ticks(drives.size()),
      at_start_(std::move(drives)),
      least_link_inertia_(std::move(least_link_inertia)),
      calibrations_(at_start_.size()) {
  std::vector<double> voltages;
  for (int j = 0; j < joint_count(); ++j) {
    const double voltage = at_start_[j].supply.voltage;
    const auto bus = std::ranges::find(voltages, voltage) - voltages.begin();
    if (bus == std::ssize(voltages)) {
      voltages.push_back(voltage);
      buses_.emplace_back().voltage = voltage;
      on_bus_.resize(on_bus_.size() + blocks.size());
    }
    bus_of_.push_back(static_cast<int>(bus));
    on_bus_[bus * blocks.size() + j / kLanes].set(j % kLanes, true);
  }
  for (int slot = 0; slot < std::ssize(blocks) * kLanes; ++slot) {
    const Drive& drive = at_start_[std::min(slot, joint_count() - 1)];
    Block& b = blocks[slot / kLanes];
    const int lane = slot % kLanes;
    b.now.bus_voltage[lane] = drive.supply.voltage;
    b.slow.winding_temperature[lane] = b.slow.housing_temperature[lane] =
        drive.thermal.start.value_or(drive.thermal.ambient);
    if (slot < joint_count()) continue;
    Drive idle = drive.ideal();
    idle.inverter.kind = Drive::Inverter::Kind::averaged;
    idle.protection.enabled = false;
    idle.fault = {};
    idle.effects.pwm_delay = true;
    idle.gear.stiffness = {1};
    idle.gear.damping = 0;
    configure_lane(b, lane, idle, idle, {seed, slot, 1});
  }
  configure(at_start_, seed);
}

void Drives::configure(const std::vector<Drive>& drives, int seed) {
  for (int j = 0; j < joint_count(); ++j) {
    Block& b = blocks[j / kLanes];
    change_ratio(b, j % kLanes, drives[j].gear.ratio);
    const Mask was_lost = b.sensors.encoder_lost;
    configure_lane(b, j % kLanes, drives[j], at_start_[j], {seed, j, least_link_inertia_[j]});
    recount_turns(b, was_lost & ~b.sensors.encoder_lost);
  }
  configure_buses(drives);
  for (std::size_t k = 0; k < blocks.size(); ++k) {
    Block& b = blocks[k];
    const bool had_delays = b.needs.delays;
    find_needs(b);
    if (b.needs.delays && !had_delays) {
      histories_.resize(blocks.size());
      histories_[k].samples.fill(sensed_truth(b));
    }
    const Mask stopping = (b.protection.state & bit(Status::emergency_stop)).nonzero();
    b.firmware.torque_limit =
        select(stopping, b.firmware.torque_limit, b.firmware.rated_torque_limit);
    follow_temperature(b);
  }
}

void Drives::configure_buses(const std::vector<Drive>& drives) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  for (int index = 0; index < std::ssize(buses_); ++index) {
    Bus& bus = buses_[index];
    double resistance = 0;
    bus.capacitance = bus.brake_conductance = 0;
    bus.brake_voltage = kInfinity;
    bus.least_current = -kInfinity;
    for (int j = 0; j < joint_count(); ++j) {
      if (bus_of_[j] != index) continue;
      const Drive::Supply supply = drives[j].effective().supply;
      bus.source_voltage = supply.voltage;
      resistance = std::max(resistance, supply.resistance);
      bus.capacitance += supply.capacitance;
      if (!supply.regenerative) bus.least_current = 0;
      bus.brake_voltage = std::min(
          bus.brake_voltage, supply.brake_voltage.value_or(1.12 * at_start_[j].supply.voltage));
      bus.brake_conductance += 1 / supply.brake_resistance;
    }
    bus.volts_per_amp = kTickPeriod / bus.capacitance;
    bus.source_gain = 1 / (resistance + bus.volts_per_amp);
  }
}

void Drives::receive(const Command& command) {
  for (int j = 0; j < joint_count(); ++j) {
    Block& b = blocks[j / kLanes];
    const int i = j % kLanes;
    if ((b.protection.state.raw[i] & kDeaf) != 0) continue;
    CommandLanes& c = b.command;
    c.position[i] = command.position[j];
    c.velocity[i] = command.velocity[j];
    c.stiffness[i] = command.stiffness[j];
    c.damping[i] = command.damping[j];
    c.torque[i] = command.torque[j];
    b.protection.command_age[i] = 0;

    const bool has_d_axis = b.motor.commutation[i] != 0;
    const bool has_current_d = has_d_axis && !std::isnan(command.current_d[j]);
    c.has_current_d.set(i, has_current_d);
    if (has_current_d) c.current_d[i] = command.current_d[j];
    const bool has_voltage = !std::isnan(command.voltage[j]);
    c.has_voltage.set(i, has_voltage);
    if (has_voltage) {
      c.stiffness[i] = c.damping[i] = c.torque[i] = 0;  // a law that is bypassed meets no limit
      c.voltage.q[i] = command.voltage[j];
      c.voltage.d[i] = has_d_axis && !std::isnan(command.voltage_d[j]) ? command.voltage_d[j] : 0;
    }
  }
}

void Drives::read_out(Measurement& m, Tick tick) {
  const double share = 1.0 / static_cast<double>(std::max<Tick>(tick - last_read_, 1));
  for (int j = 0; j < joint_count(); ++j) {
    const Block& b = blocks[j / kLanes];
    const FirmwareLanes& f = b.firmware;
    const int i = j % kLanes;
    m.measured_position[j] = b.now.measured_position[i];
    m.measured_velocity[j] = b.now.measured_velocity[i];
    m.measured_link_position[j] = b.slow.measured_link_position[i];
    m.measured_torque[j] = b.slow.measured_torque[i];
    m.applied_torque[j] = b.slow.applied_torque[i];
    m.measured_current_d[j] = f.current.d[i];
    m.measured_current_q[j] = f.current.q[i];
    m.mean_current_d[j] = f.current_sum.d[i] * share;
    m.mean_current_q[j] = f.current_sum.q[i] * share;
    m.mean_voltage_d[j] = f.voltage_sum.d[i] * share;
    m.mean_voltage_q[j] = f.voltage_sum.q[i] * share;
    m.status[j] = static_cast<std::uint32_t>(b.slow.status[i]);
  }
  for (Block& b : blocks) b.firmware.current_sum = b.firmware.voltage_sum = {};
  last_read_ = tick;
}

void Drives::emergency_stop() {
  for (Block& b : blocks) {
    const Mask running = ~(b.protection.state & bit(Status::emergency_stop)).nonzero();
    FirmwareLanes& f = b.firmware;
    const Lanes torque = present_torque(b);
    hold_torque(b, running, torque);
    f.torque_limit = select(running, abs(torque), f.torque_limit);
    f.torque_ramp = select(running, f.torque_limit / max(b.protection.stop_time * kTickRate, 1.0),
                           f.torque_ramp);
    b.protection.state = b.protection.state | (running & bit(Status::emergency_stop));
  }
}

void Drives::clear_faults() {
  for (Block& b : blocks) {
    hold_torque(b, b.inverter.off, 0.0);
    b.protection.state =
        b.protection.state & (bit(Status::calibrating) | bit(Status::thermal_derating));
    b.protection.command_age = b.firmware.torque_ramp = 0.0;
    b.firmware.torque_limit = b.firmware.rated_torque_limit;
    b.inverter.off = {};
    b.slow.status = to_number(b.protection.state);
  }
}

void Drives::calibrate(int joint, double link_inertia) {
  calibrations_[joint].begin(blocks[joint / kLanes], joint % kLanes,
                             link_inertia + at_start_[joint].reflected_inertia());
}

void Drives::run_calibrations() {
  for (int j = 0; j < joint_count(); ++j) {
    Block& b = blocks[j / kLanes];
    if (b.firmware.calibrating[j % kLanes]) calibrations_[j].step(b, j % kLanes);
  }
}

Vector Drives::link_armature() const {
  Vector armature(joint_count());
  for (int j = 0; j < joint_count(); ++j) {
    const GearLanes& g = blocks[j / kLanes].gear;
    armature[j] =
        g.link_implicit_inertia[j % kLanes] + g.link_damping[j % kLanes] * kTickPeriod / 2;
  }
  return armature;
}

void Drives::account(Energy& energy) const {
  for (const Block& b : blocks) {
    const auto loss = [&](Lanes LossLanes::* kind) {
      return sum(b.total_loss.*kind + b.recent_loss.*kind) * kTickPeriod;
    };
    energy.copper_loss += loss(&LossLanes::copper);
    energy.iron_loss += loss(&LossLanes::iron);
    energy.inverter_loss += loss(&LossLanes::inverter);
    energy.friction_loss += loss(&LossLanes::friction);
    energy.hysteresis_loss += loss(&LossLanes::hysteresis);
    energy.damping_loss += loss(&LossLanes::damping);
    energy.kinetic += 0.5 * dot(b.rotor.inertia * b.now.rotor_velocity, b.now.rotor_velocity);
    energy.elastic += sum(elastic_energy(b));
    energy.magnetic += sum(magnetic_energy(b));
  }
  for (const Bus& bus : buses_) {
    energy.supply += bus.supplied * kTickPeriod;
    energy.source_loss += bus.source_loss * kTickPeriod;
    energy.brake_loss += bus.brake_loss * kTickPeriod;
    energy.capacitor += 0.5 * bus.capacitance * bus.voltage * bus.voltage;
  }
}

void Drives::archive(Archive& a) { a(blocks, buses_, histories_, calibrations_, last_read_); }

}  // namespace drivetwin
