// What follows from a drive's parameters: consistency, variants and static curves.

#include <algorithm>
#include <cmath>

#include "drivetwin/core/clock.hpp"
#include "drivetwin/core/drive.hpp"
#include "drivetwin/core/error.hpp"
#include "drivetwin/core/mtpa.hpp"

namespace drivetwin {
namespace {

void zero_sensor_figures(Drive::Sensor& sensor, const Drive::Effects& on) {
  if (!on.noise) sensor.noise = 0;
  if (!on.quantisation) sensor.resolution = 0;
  if (!on.sensor_offset) sensor.offset = 0;
  if (!on.sensor_delay) sensor.delay = 0;
}

void zero_figures(Drive& drive, const Drive::Effects& on) {
  if (!on.friction) {
    Drive::Friction& friction = drive.friction;
    friction.coulomb = friction.viscous = friction.load_driving = friction.load_backdriving = 0;
  }
  if (!on.cogging) drive.motor.cogging_torque = 0;
  if (!on.iron_loss) drive.motor.iron_drag = drive.motor.iron_viscous = 0;
  if (!on.saturation) drive.motor.saturation_droop = 0;
  if (!on.hysteresis) drive.gear.hysteresis = 0;
  if (!on.backlash) drive.gear.backlash = 0;
  if (!on.transmission_error) drive.gear.transmission_error = 0;
  if (!on.dead_time) drive.inverter.dead_time = 0;
  if (!on.switch_loss) drive.inverter.on_resistance = drive.inverter.switching_time = 0;
  if (!on.bus_sag) {
    drive.supply.resistance = 0;
    drive.supply.regenerative = true;
  }
  for (Drive::Sensor* sensor :
       {&drive.motor_encoder, &drive.link_encoder, &drive.current_sensor, &drive.torque_sensor}) {
    zero_sensor_figures(*sensor, on);
  }
}

void validate_gear(const Drive::Gear& gear, std::string_view prefix) {
  if (gear.stiffness.size() != 1 && gear.stiffness.size() != 3) {
    throw InputError("{}gear.stiffness = {}: must be one value or three", prefix,
                     to_text(gear.stiffness));
  }
  const List& knees = gear.stiffness_knees;
  if (gear.stiffness.size() == 3 && (knees.size() != 2 || knees[0] > knees[1])) {
    throw InputError("{}gear.stiffness_knees = {}: three stiffnesses need two rising torques",
                     prefix, to_text(knees));
  }
  // Beyond this the link would turn backwards for part of a motor turn.
  const double largest_error = 2 / (gear.ratio * gear.transmission_error_periods);
  if (gear.transmission_error > 0.9 * largest_error) {
    throw InputError("{}gear.transmission_error = {}: must be at most {:g} rad at this ratio",
                     prefix, gear.transmission_error, 0.9 * largest_error);
  }
}

void validate_inverter(const Drive::Inverter& inverter, std::string_view prefix) {
  if (inverter.kind == Drive::Inverter::Kind::switched &&
      std::fmod(inverter.switching_rate, kTickRate / 2.0) != 0) {
    throw InputError(
        "{}inverter.switching_rate = {}: the switched inverter needs a multiple of {} Hz", prefix,
        inverter.switching_rate, kTickRate / 2);
  }
  if (inverter.dead_time * inverter.switching_rate > 0.2) {
    throw InputError("{}inverter.dead_time = {}: must be at most a fifth of the PWM period", prefix,
                     inverter.dead_time);
  }
}

}  // namespace

void Drive::validate(std::string_view prefix) const {
  validate_gear(gear, prefix);
  validate_inverter(inverter, prefix);
  if (supply.brake_voltage && *supply.brake_voltage < supply.voltage) {
    throw InputError("{}supply.brake_voltage = {}: must be at least supply.voltage, {} V", prefix,
                     *supply.brake_voltage, supply.voltage);
  }
}

Drive Drive::effective() const {
  Drive drive = *this;
  zero_figures(drive, effects);
  return drive;
}

// The figures are zeroed, not switched off, so that one of them can be set again afterwards.
Drive Drive::ideal() const {
  Effects on;
  on.friction = on.cogging = on.iron_loss = on.saturation = on.hysteresis = on.backlash = false;
  on.transmission_error = on.dead_time = on.switch_loss = false;
  on.noise = on.quantisation = on.sensor_offset = on.sensor_delay = false;
  Drive drive = *this;
  zero_figures(drive, on);
  drive.effects.heating = false;
  return drive;
}

Drive::Motor Drive::believed_motor() const {
  Motor believed = motor;
  believed.resistance *= firmware.resistance_scale;
  believed.inductance_d *= firmware.inductance_d_scale;
  believed.inductance_q *= firmware.inductance_q_scale;
  believed.flux_linkage *= firmware.flux_scale;
  return believed;
}

double Drive::Motor::mtpa_current_d(double current_q) const {
  if (kind == Kind::dc) return 0;
  return drivetwin::mtpa_current_d(flux_linkage, inductance_q - inductance_d, current_q);
}

double Drive::Gear::twist_at(double torque) const {
  if (stiffness.size() == 1) return torque / stiffness[0];
  const double load = std::abs(torque);
  const double first = std::min(load, stiffness_knees[0]);
  const double second = std::min(load, stiffness_knees[1]);
  return std::copysign(
      first / stiffness[0] + (second - first) / stiffness[1] + (load - second) / stiffness[2],
      torque);
}

double Drive::Gear::stiffness_at(double torque) const {
  if (stiffness.size() == 1 || std::abs(torque) <= stiffness_knees[0]) return stiffness[0];
  return std::abs(torque) <= stiffness_knees[1] ? stiffness[1] : stiffness[2];
}

}  // namespace drivetwin
