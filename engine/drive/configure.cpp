#include "drivetwin/engine/drive/configure.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace drivetwin {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();

bool is_dc(const Drive& drive) { return drive.motor.kind == Drive::Motor::Kind::dc; }
bool is_switched(const Drive& drive) {
  return drive.inverter.kind == Drive::Inverter::Kind::switched;
}

/// A DC motor has one inductance. Its d axis carries no current, but is still integrated.
double inductance_d(const Drive::Motor& motor) {
  return motor.kind == Drive::Motor::Kind::dc ? motor.inductance_q : motor.inductance_d;
}

void configure_motor(MotorLanes& m, int i, const Drive& drive) {
  const Drive::Motor& motor = drive.motor;
  m.pole_pairs[i] = motor.pole_pairs;
  m.commutation[i] = is_dc(drive) ? 0 : motor.pole_pairs;
  m.power_factor[i] = motor.power_factor();
  m.bridge_gain[i] = is_dc(drive) ? std::numbers::sqrt3 : 1;
  m.inductance.d[i] = inductance_d(motor);
  m.inductance.q[i] = motor.inductance_q;
  const double half_step = (motor.resistance + drive.inverter.on_resistance) * kTickPeriod / 2;
  const auto fitted = [&](double inductance) {
    return is_switched(drive) ? inductance : half_step / std::tanh(half_step / inductance);
  };
  m.step_inductance.d[i] = fitted(m.inductance.d[i]);
  m.step_inductance.q[i] = fitted(m.inductance.q[i]);
  m.cold_resistance[i] = motor.resistance;
  m.resistance_per_kelvin[i] = motor.resistance_per_kelvin;
  m.cold_flux[i] = motor.flux_linkage;
  m.flux_per_kelvin[i] = motor.flux_per_kelvin;
  m.saturation_current[i] = motor.saturation_current;
  m.saturation_slope[i] = motor.saturation_droop / motor.saturation_current;
  m.cogging_torque[i] = motor.cogging_torque;
  m.cogging_periods[i] = motor.cogging_periods;
  m.iron_drag[i] = motor.iron_drag;
  m.iron_viscous[i] = motor.iron_viscous;
}

void configure_inverter(InverterLanes& v, int i, const Drive& drive) {
  const Drive::Inverter& inverter = drive.inverter;
  v.dead_time_share[i] = inverter.dead_time * inverter.switching_rate;
  // The sign is blurred over the current that the dead time's voltage builds in two ticks.
  // A sharper one would chatter from tick to tick instead of holding the current near zero.
  const double blur = 2 * kTickPeriod * v.dead_time_share[i] * drive.supply.voltage *
                      (is_dc(drive) ? 2 : 1) /
                      std::min(inductance_d(drive.motor), drive.motor.inductance_q);
  v.dead_time_slope[i] = blur > 0 ? 1 / blur : 0;
  // A DC motor's current passes two switches, and reads sqrt(3) / 2 of itself in each leg.
  v.on_resistance[i] = inverter.on_resistance * (is_dc(drive) ? 2 : 1);
  v.switching_share[i] = inverter.switching_time * inverter.switching_rate *
                         (is_dc(drive) ? 2 * std::numbers::inv_sqrt3 : 1);
  v.phase_order[i] = drive.fault.phases_swapped ? -1 : 1;
  v.half_periods[i] = is_switched(drive) ? 2 * inverter.switching_rate / kTickRate : 0;
  v.instant.set(i, !drive.effects.pwm_delay);
}

void configure_gear(GearLanes& g, int i, const Drive& drive, double least_link_inertia) {
  const Drive::Gear& gear = drive.gear;
  g.inverse_ratio[i] = 1 / gear.ratio;
  const bool linear = gear.stiffness.size() == 1;
  for (int k = 0; k < 3; ++k) g.stiffness[k][i] = gear.stiffness[linear ? 0 : k];
  for (int k = 0; k < 2; ++k)
    g.knee_twist[k][i] = linear ? 0 : gear.twist_at(gear.stiffness_knees[k]);
  g.damping[i] = gear.damping;
  g.half_play[i] = gear.backlash / 2;
  g.preload[i] = gear.preload;
  g.play_compliance[i] = 1 / gear.stiffness_at(gear.preload);
  g.in_play.set(i, g.in_play[i] && gear.backlash > 0);
  g.error_amplitude[i] = gear.transmission_error / 2;
  g.error_periods[i] = gear.transmission_error_periods;
  g.link_damping[i] = drive.link.damping;

  // A full loop crosses zero torque at half its width w, where K w / 2 = (2 + 1 + 1/4) x the torque
  // that each slider holds.
  constexpr std::array kTravelPerWidth{0.5, 2.0};
  const double held_per_width = gear.hysteresis > 0 ? std::ranges::min(gear.stiffness) / 6.5 : 0;
  double stiffest = *std::ranges::max_element(gear.stiffness);
  for (int k = 0; k < 2; ++k) {
    g.slider_travel[k][i] = kTravelPerWidth[k] * gear.hysteresis;
    g.slider_stiffness[k][i] = held_per_width / kTravelPerWidth[k];
    stiffest += g.slider_stiffness[k][i];
  }

  // The explicit step is stable while the inertias exceed `needed`; it gets a wide margin.
  const double rotor = drive.reflected_inertia();
  const double needed = kTickPeriod * (kTickPeriod * stiffest / 4 + gear.damping);
  const double implicit = std::min(least_link_inertia, rotor) < 20 * needed ? needed : 0;
  g.implicit_inertia[i] = implicit;
  g.link_implicit_inertia[i] = implicit * rotor / (rotor + implicit);
}

void configure_rotor(RotorLanes& r, int i, const Drive& drive) {
  const Drive::Friction& friction = drive.friction;
  const double ratio = drive.gear.ratio;
  r.inertia[i] = drive.motor.inertia + drive.gear.input_inertia;
  r.inverse_inertia[i] = 1 / r.inertia[i];
  r.coulomb[i] = friction.coulomb / ratio;
  r.stiction[i] = friction.stiction;
  r.stribeck_velocity[i] = friction.stribeck_velocity * ratio;
  r.load_driving[i] = friction.load_driving;
  r.load_backdriving[i] = friction.load_backdriving;
  r.cold_viscous[i] = friction.viscous / (ratio * ratio);
  r.viscous_per_kelvin[i] = friction.viscous_per_kelvin;
}

void configure_sensors(SensorSet& s, int i, const Drive& drive, const Fitting& fitting) {
  const auto configure = [&](SensorLanes& lanes, const Drive::Sensor& sensor, NoiseSource source,
                             double unit) {
    const bool quantised = sensor.resolution > 1e-12;  // finer is beyond what `round` can do
    lanes.quantised.set(i, quantised);
    lanes.resolution[i] = sensor.resolution / unit;
    lanes.counts_per_unit[i] = quantised ? unit / sensor.resolution : 0;
    lanes.noise[i] = sensor.noise / unit;
    lanes.offset[i] = sensor.offset / unit;
    lanes.delay[i] = static_cast<int>(to_ticks(sensor.delay));
    lanes.streams.seed(i, noise_key(fitting.seed, source, fitting.joint));
  };
  configure(s.motor_encoder, drive.motor_encoder, NoiseSource::motor_encoder, kTurn);
  // A DC motor has one sensor, in leg B, which reads sqrt(3) / 2 of its current.
  configure(s.current_a, drive.current_sensor, NoiseSource::current_a, 1);
  configure(s.current_b, drive.current_sensor, NoiseSource::current_b,
            is_dc(drive) ? 2 * std::numbers::inv_sqrt3 : 1);
  if (is_dc(drive)) s.current_a.noise[i] = s.current_a.offset[i] = 0;
  configure(s.link_encoder, drive.link_encoder, NoiseSource::link_encoder, 1);
  configure(s.torque, drive.torque_sensor, NoiseSource::torque_sensor, 1);
  s.encoder_direction[i] = drive.fault.encoder_reversed ? -1 : 1;
  s.encoder_zero[i] = drive.fault.encoder_zero / (kTurn * drive.motor.pole_pairs);
  s.encoder_lost.set(i, drive.fault.encoder_lost);
}

void configure_current_loop(FirmwareLanes& f, int i, const Drive& known) {
  const Drive::CurrentLoop& loop = known.current_loop;
  const Drive::Motor motor = known.believed_motor();
  f.inductance.d[i] = inductance_d(motor);
  f.inductance.q[i] = motor.inductance_q;
  const double resistance = motor.resistance + known.inverter.on_resistance;
  for (Lanes Dq::* axis : {&Dq::d, &Dq::q}) {
    const double kp = loop.kp.value_or(loop.bandwidth * (f.inductance.*axis)[i]);
    const double ki_step = loop.ki.value_or(loop.bandwidth * resistance) * kTickPeriod;
    (f.kp.*axis)[i] = kp;
    (f.ki_step.*axis)[i] = ki_step;
    (f.unwind.*axis)[i] = std::min(ki_step / kp, 1.0);
  }
  f.decoupling[i] = loop.decoupling ? 1 : 0;
  f.filter_gain[i] = -std::expm1(-loop.filter_bandwidth.value_or(kNever) * kTickPeriod);
  f.dead_time_share[i] =
      loop.dead_time_compensation * known.inverter.dead_time * known.inverter.switching_rate;
  f.lead_time[i] =
      is_dc(known) ? 0 : kTurn * motor.pole_pairs * (known.effects.pwm_delay ? 1.5 : 0.5);
  f.saliency[i] = loop.mtpa ? f.inductance.q[i] - f.inductance.d[i] : 0;
  // Near base speed, psi / Ld amps of d current are worth the whole voltage.
  const double weakening_bandwidth = std::min(100.0, loop.bandwidth / 5);
  f.weakening_gain[i] =
      loop.field_weakening && !is_dc(known)
          ? weakening_bandwidth * kSlowPeriod * motor.flux_linkage / motor.inductance_d
          : 0;
}

void configure_firmware(FirmwareLanes& f, int i, const Drive& known) {
  configure_current_loop(f, i, known);
  const Drive::Firmware& firmware = known.firmware;
  f.cold_resistance[i] = known.believed_motor().resistance;
  f.cold_flux[i] = known.believed_motor().flux_linkage;
  f.temperature_trust[i] = firmware.temperature_compensation ? 1 : 0;
  f.flux_observer_gain[i] =
      firmware.flux_observer ? firmware.flux_observer_bandwidth * kSlowPeriod : 0;
  if (!firmware.flux_observer) f.flux_correction[i] = 0;

  const double pole = std::exp(-firmware.velocity_bandwidth * kTickPeriod);
  const bool pll = firmware.velocity_estimator == Drive::Firmware::VelocityEstimator::pll;
  f.lag_keep[i] = pll ? pole * pole : 0;
  f.lag_gain[i] = pll ? (1 - pole) * (1 - pole) : 1 - pole;
  f.current_limit[i] = known.limits.current;
  f.rated_torque_limit[i] = known.limits.torque;
}

void configure_thermal(ThermalLanes& t, int i, const Drive& drive) {
  const Drive::Thermal& thermal = drive.thermal;
  t.ambient[i] = thermal.ambient;
  t.winding_resistance[i] = thermal.winding_resistance;
  t.housing_resistance[i] = thermal.housing_resistance;
  // The conductances in the denominators keep the step stable for any heat capacity.
  const double inner = 1 / thermal.winding_resistance;
  const double outer = 1 / thermal.housing_resistance;
  const double on = drive.effects.heating ? 1 : 0;
  t.winding_gain[i] = on / (thermal.winding_capacity / kSlowPeriod + inner);
  t.housing_gain[i] = on / (thermal.housing_capacity / kSlowPeriod + inner + outer);
}

void configure_protection(ProtectionLanes& p, int i, const Drive& drive, double start_voltage) {
  const Drive::Protection& protection = drive.protection;
  p.enabled.set(i, protection.enabled);
  p.watchdog_holds.set(i, protection.watchdog_action == Drive::Protection::WatchdogAction::hold);
  p.watchdog_time[i] = protection.watchdog_time;
  p.stop_time[i] = protection.stop_time;
  const double over_current = protection.over_current.value_or(1.5 * drive.limits.current);
  p.over_current_squared[i] = protection.enabled ? over_current * over_current : kNever;
  p.over_speed[i] = protection.over_speed.value_or(kNever);
  p.under_voltage[i] = protection.under_voltage.value_or(0.6 * start_voltage);
  p.over_voltage[i] = protection.over_voltage.value_or(1.3 * start_voltage);
  p.gear_overload[i] = protection.gear_overload.value_or(kNever);
  p.derating_temperature[i] = protection.derating_temperature;
  p.trip_temperature[i] = protection.trip_temperature;
  const double span = protection.trip_temperature - protection.derating_temperature;
  p.derating_slope[i] = protection.enabled && span > 0 ? 0.75 / span : 0;
}

}  // namespace

Drive known_drive(const Drive& now, const Drive& at_start) {
  Drive known = now;
  known.motor = at_start.motor;
  known.gear = at_start.gear;
  known.friction = at_start.friction;
  known.link = at_start.link;
  return known;
}

void configure_lane(Block& b, int lane, const Drive& now, const Drive& at_start,
                    const Fitting& fitting) {
  const Drive drive = now.effective();
  configure_motor(b.motor, lane, drive);
  configure_inverter(b.inverter, lane, drive);
  configure_gear(b.gear, lane, drive, fitting.least_link_inertia);
  configure_rotor(b.rotor, lane, drive);
  configure_sensors(b.sensors, lane, drive, fitting);
  configure_firmware(b.firmware, lane, known_drive(now, at_start).effective());
  configure_thermal(b.thermal, lane, drive);
  configure_protection(b.protection, lane, drive, at_start.supply.voltage);
}

void find_needs(Block& b) {
  const SensorSet& s = b.sensors;
  b.needs.switching = (b.inverter.half_periods > 0.0).any();
  b.needs.instant_pwm = b.inverter.instant.any();
  b.needs.delays = std::ranges::any_of(
      std::array{&s.motor_encoder, &s.current_a, &s.link_encoder, &s.torque},
      [](const SensorLanes* sensor) { return *std::ranges::max_element(sensor->delay) > 0; });
  b.needs.encoder_noise = (s.motor_encoder.noise > 0.0).any();
  b.needs.implicit_gear = (b.gear.implicit_inertia > 0.0).any();
  b.needs.play = (b.gear.half_play > 0.0).any();
  if (!b.needs.switching) b.slow.current_ripple = b.motor.ripple_torque = 0.0;
}

}  // namespace drivetwin
