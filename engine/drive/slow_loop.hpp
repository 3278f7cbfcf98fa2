#pragma once

// Once a millisecond: heat, the firmware's estimates and references, and protection.

#include "drivetwin/core/drive.hpp"
#include "drivetwin/core/mtpa.hpp"
#include "drivetwin/engine/drive/firmware.hpp"

namespace drivetwin {

/// Faults that open the inverter at once.
inline constexpr std::uint32_t kTrips = bit(Status::over_current) | bit(Status::over_speed) |
                                        bit(Status::under_voltage) | bit(Status::over_voltage) |
                                        bit(Status::over_temperature) | bit(Status::encoder_loss) |
                                        bit(Status::gear_overload);
/// While one of these is set, the drive ignores the host.
inline constexpr std::uint32_t kDeaf =
    bit(Status::watchdog) | bit(Status::emergency_stop) | bit(Status::calibrating);

/// Copper loss heats the winding; the rest heats the housing, with magnets and gear.
DRIVETWIN_INLINE void heat(Block& b) {
  const ThermalLanes& t = b.thermal;
  LossLanes& recent = b.recent_loss;
  Lanes& winding = b.slow.winding_temperature;
  Lanes& housing = b.slow.housing_temperature;
  const Lanes inner_flow = (winding - housing) / t.winding_resistance;
  const Lanes housing_power =
      (recent.iron + recent.friction + recent.hysteresis) * (1.0 / kSlowTicks);
  winding += t.winding_gain * (recent.copper * (1.0 / kSlowTicks) - inner_flow);
  housing +=
      t.housing_gain * (housing_power + inner_flow - (housing - t.ambient) / t.housing_resistance);

  LossLanes& total = b.total_loss;
  total = {total.copper + recent.copper,         total.iron + recent.iron,
           total.inverter + recent.inverter,     total.friction + recent.friction,
           total.hysteresis + recent.hysteresis, total.damping + recent.damping};
  recent = {};
}

DRIVETWIN_INLINE void follow_temperature(Block& b) {
  MotorLanes& m = b.motor;
  RotorLanes& r = b.rotor;
  const Lanes housing_rise = b.slow.housing_temperature - kReferenceTemperature;
  const Lanes winding_rise = b.slow.winding_temperature - kReferenceTemperature;
  m.resistance = m.cold_resistance * (1.0 + m.resistance_per_kelvin * winding_rise);
  m.flux = m.cold_flux * max(1.0 + m.flux_per_kelvin * housing_rise, 0.0);
  r.viscous =
      r.cold_viscous * exp(limit(r.viscous_per_kelvin * housing_rise, 10.0)) + m.iron_viscous;
  r.viscous_keep = 1.0 / (1.0 + r.viscous * r.inverse_inertia * kTickPeriod);
}

DRIVETWIN_INLINE Lanes believed_when_warm(const FirmwareLanes& f, const Lanes& cold,
                                          const Lanes& per_kelvin, const Lanes& temperature) {
  return cold * (1.0 + f.temperature_trust * per_kelvin * (temperature - kReferenceTemperature));
}

/// The believed flux, from the measured temperature and from what back-EMF leaves unexplained.
DRIVETWIN_INLINE void estimate_flux(Block& b) {
  FirmwareLanes& f = b.firmware;
  const MotorLanes& m = b.motor;
  const Lanes resistance =
      b.inverter.on_resistance +
      believed_when_warm(f, f.cold_resistance, m.resistance_per_kelvin, b.slow.winding_temperature);
  const Lanes unexplained = f.voltage.q - resistance * f.current.q - speed_voltage(b).q;
  const Lanes speed = f.speed * (kTurn * kTickRate) * m.pole_pairs;
  // The estimate freezes towards standstill, where back-EMF is small beside other errors.
  const Lanes slow_squared =
      0.01 * voltage_ceiling(b) * voltage_ceiling(b) / (f.cold_flux * f.cold_flux);
  const Lanes trust = speed * speed / (speed * speed + slow_squared);
  const Lanes step =
      f.flux_observer_gain * unexplained * speed * trust / (speed * speed + slow_squared);
  const Mask running = (f.flux_observer_gain > 0.0) & ~f.calibrating & ~b.inverter.off;
  f.flux_correction = limit(f.flux_correction + select(running, step, 0.0), 0.5 * f.cold_flux);
  f.flux = max(believed_when_warm(f, f.cold_flux, m.flux_per_kelvin, b.slow.housing_temperature) +
                   f.flux_correction,
               0.1 * f.cold_flux);
  b.slow.flux_estimate = f.flux;
}

/// Field weakening integrates the shortfall of voltage into negative d current.
DRIVETWIN_INLINE void weaken_field(Block& b) {
  constexpr double kReserve = 0.04;  // of the voltage, left for the current loop
  FirmwareLanes& f = b.firmware;
  const Lanes ceiling = voltage_ceiling(b);
  b.slow.voltage_headroom = max(ceiling - sqrt(dot(f.voltage, f.voltage)), 0.0);
  // Well below base speed a shortfall is a transient, which d current would not cure.
  const Lanes back_emf = abs(f.speed) * (kTurn * kTickRate) * b.motor.commutation * f.flux;
  const Lanes spare =
      select(back_emf > 0.4 * ceiling, b.slow.voltage_headroom / ceiling - kReserve, 1.0);
  const Lanes deepest = min(f.current_limit, f.flux / f.inductance.d);  // no flux is left there
  f.weakening_current =
      select(f.weakening_gain > 0.0,
             clamp(f.weakening_current + f.weakening_gain * spare, -deepest, 0.0), 0.0);
}

/// The d-axis reference, and with it the amps for each Nm and the room left for q current.
DRIVETWIN_INLINE void choose_current_d(Block& b) {
  FirmwareLanes& f = b.firmware;
  const ProtectionLanes& p = b.protection;
  const Lanes overheat = b.slow.winding_temperature - p.derating_temperature;
  const Lanes allowed = f.current_limit * clamp(1.0 - p.derating_slope * overheat, 0.25, 1.0);
  const Lanes own = mtpa_current_d(f.flux, f.saliency, b.now.current_q_ref) + f.weakening_current;
  const Lanes current_d = limit(select(b.command.has_current_d, b.command.current_d, own), allowed);
  b.slow.current_d_ref = current_d;
  f.current_q_limit = sqrt(max(allowed * allowed - current_d * current_d, 0.0));
  const Lanes active_flux =
      max(f.flux + (f.inductance.d - f.inductance.q) * current_d, 0.1 * f.flux);
  f.amps_per_torque =
      b.gear.inverse_ratio / (b.motor.power_factor * b.motor.pole_pairs * active_flux);
}

/// What a stop or the watchdog goes on from. Under a voltage command only the current tells.
DRIVETWIN_INLINE Lanes present_torque(const Block& b) {
  const FirmwareLanes& f = b.firmware;
  return select(b.command.has_voltage, limit(f.current.q / f.amps_per_torque, f.torque_limit),
                b.now.torque_command);
}

/// Replaces the command by a bare torque in the lanes of `where`.
DRIVETWIN_INLINE void hold_torque(Block& b, const Mask& where, const Lanes& torque) {
  CommandLanes& c = b.command;
  c.torque = select(where, torque, c.torque);
  c.stiffness = select(where, 0.0, c.stiffness);
  c.damping = select(where, 0.0, c.damping);
  c.has_voltage = c.has_voltage & ~where;
  c.has_current_d = c.has_current_d & ~where;
}

DRIVETWIN_INLINE void protect(Block& b) {
  ProtectionLanes& p = b.protection;
  const Lanes& temperature = b.slow.winding_temperature;
  const Mask listening = ~(p.state & kDeaf).nonzero();
  p.command_age = select(listening, p.command_age + kSlowPeriod, 0.0);
  const Mask starved = p.enabled & (p.command_age > p.watchdog_time + kSlowPeriod / 2);
  if (starved.any()) hold_torque(b, starved, select(p.watchdog_holds, present_torque(b), 0.0));

  const Mask found = (starved & bit(Status::watchdog)) |
                     ((abs(b.now.measured_velocity) > p.over_speed) & bit(Status::over_speed)) |
                     ((b.now.bus_voltage < p.under_voltage) & bit(Status::under_voltage)) |
                     ((b.now.bus_voltage > p.over_voltage) & bit(Status::over_voltage)) |
                     ((temperature > p.trip_temperature) & bit(Status::over_temperature)) |
                     ((temperature > p.derating_temperature) & bit(Status::thermal_derating)) |
                     (b.sensors.encoder_lost & bit(Status::encoder_loss)) |
                     ((p.recent_gear_torque > p.gear_overload) & bit(Status::gear_overload));
  p.recent_gear_torque = 0.0;
  p.state = (p.state & ~std::int64_t{bit(Status::thermal_derating)}) | (found & p.enabled);
  const Mask stopped =
      (p.state & bit(Status::emergency_stop)).nonzero() & ~(b.firmware.torque_limit > 0.0);
  b.inverter.off = (p.state & kTrips).nonzero() | stopped;
}

DRIVETWIN_INLINE void run_slow_loop(Block& b) {
  heat(b);
  follow_temperature(b);
  estimate_flux(b);
  weaken_field(b);
  protect(b);
  choose_current_d(b);
}

}  // namespace drivetwin
