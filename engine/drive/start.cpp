// Brings the drives to the steady state from which a run starts.

#include <cmath>
#include <utility>

#include "drivetwin/engine/drive/drives.hpp"
#include "drivetwin/engine/drive/electrical.hpp"
#include "drivetwin/engine/drive/mechanics.hpp"
#include "drivetwin/engine/drive/sensors.hpp"
#include "drivetwin/engine/drive/slow_loop.hpp"

namespace drivetwin {
namespace {

constexpr int kSettlingTicks = 60;

/// The angle, in turns, at which the gear's output stands at `output`, with its kinematic error.
double rotor_turns(const Drive::Gear& gear, double output) {
  double turns = output * gear.ratio / kTurn;
  for (int i = 0; i < 400 && gear.transmission_error > 0; ++i) {
    const double error = std::sin(kTurn * gear.transmission_error_periods * turns);
    const double better = (output - gear.transmission_error / 2 * error) * gear.ratio / kTurn;
    if (std::exchange(turns, better) == better) break;
  }
  return turns;
}

/// The currents, references and integrators that make the motor give the torque of the command.
void seed_current_loop(Block& b) {
  FirmwareLanes& f = b.firmware;
  estimate_flux(b);
  f.flux_correction = 0.0;
  for (int i = 0; i < 8; ++i) {
    choose_current_d(b);
    set_current_reference(b, b.command.torque);
  }
  f.current = {b.slow.current_d_ref, b.now.current_q_ref};
  b.now.current_d = f.current.d;
  b.now.current_q = f.current.q;
  update_motor(b, rotor_angles(b));

  const Phases lost = dead_time_shift({b.now.current_a, b.now.current_b, b.now.current_c},
                                      b.inverter.dead_time_slope, 1.0);
  const Dq per_share = winding_voltage(b, lost, 0);
  const Lanes uncompensated = b.inverter.dead_time_share - f.dead_time_share;
  const Lanes resistance = b.motor.resistance + b.inverter.on_resistance;
  const Dq back_emf = speed_voltage(b);
  f.integral = {
      resistance * f.current.d + uncompensated * per_share.d + (1.0 - f.decoupling) * back_emf.d,
      resistance * f.current.q + uncompensated * per_share.q + (1.0 - f.decoupling) * back_emf.q};
}

}  // namespace

void Drives::wind_up(const Vector& position, const Vector& velocity, const Vector& torque) {
  for (int j = 0; j < joint_count(); ++j) {
    const Drive::Gear gear = at_start_[j].effective().gear;
    const double play = std::abs(torque[j]) > gear.preload + 1e-9 ? gear.backlash / 2 : 0;
    const double twist = gear.twist_at(torque[j]);
    const double turns = rotor_turns(gear, position[j] + twist + std::copysign(play, torque[j]));
    Block& b = blocks[j / kLanes];
    const int i = j % kLanes;
    b.rotor.turns[i] = std::round(turns);
    b.rotor.angle[i] = turns - std::round(turns);
    b.gear.engaged_twist[i] = twist;
    for (int k = 0; k < 2; ++k) b.gear.slider[k][i] = limit(twist, b.gear.slider_travel[k])[i];
    b.now.rotor_velocity[i] = velocity[j] * gear.ratio;
    b.now.link_position[i] = position[j];
    b.now.link_velocity[i] = velocity[j];
    b.gear.elastic_torque[i] = b.gear.explicit_torque[i] = torque[j];
    b.now.gear_torque[i] = b.command.torque[i] = torque[j];
  }
}

/// Runs sensors, firmware and windings for the last ticks before the start, with the mechanics
/// on rails, so that filters, delays and the PWM are as in a drive that has long been running.
void Drives::settle_electronics() {
  std::vector<Lanes> start_angles;
  for (std::size_t k = 0; k < blocks.size(); ++k) {
    Block& b = blocks[k];
    FirmwareLanes& f = b.firmware;
    start_angles.push_back(b.rotor.angle);
    const Lanes step = b.now.rotor_velocity * (kTickPeriod / kTurn);
    b.rotor.angle -= step * kSettlingTicks;
    f.speed = step * b.sensors.encoder_direction;
    seed_current_loop(b);
    if (b.needs.delays) histories_[k].samples.fill(sensed_truth(b));
    f.reading = read_motor_encoder(b, b.rotor.angle - step, -kSettlingTicks - 1);
    sense(b, history(k), -kSettlingTicks);
    run_firmware(b);  // fills the PWM's delay
  }
  for (Tick tick = -kSettlingTicks; tick < 0; ++tick) {
    for (Block& b : blocks) {
      b.firmware.current_sum = b.firmware.voltage_sum = {};
      run_firmware(b);
      run_electrical(b, tick + kSettlingTicks);
    }
    step_buses(std::span(blocks));
    for (std::size_t k = 0; k < blocks.size(); ++k) {
      Block& b = blocks[k];
      const auto remaining = static_cast<double>(-(tick + 1));
      b.rotor.angle = start_angles[k] - b.now.rotor_velocity * (remaining * kTickPeriod / kTurn);
      update_motor(b, rotor_angles(b));
      sense(b, history(k), tick + 1);
    }
  }
}

void Drives::start(const Vector& position, const Vector& velocity, const Vector& torque) {
  wind_up(position, velocity, torque);
  for (Block& b : blocks) update_gear(b, rotor_angles(b));
  settle_electronics();
  for (Block& b : blocks) {
    // Homing: the motor encoder's count is set to the link's angle, as at power-up.
    b.firmware.home = b.now.link_position - b.now.measured_position;
    b.now.measured_position = b.now.link_position;
    b.recent_loss = {};
    b.slow.status = to_number(b.protection.limits | b.protection.state);
    weaken_field(b);
    sense_for_controller(b, 0);
  }
  for (Bus& bus : buses_) bus.supplied = bus.source_loss = bus.brake_loss = 0;
}

}  // namespace drivetwin
