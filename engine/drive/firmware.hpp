#pragma once

// The firmware's fast loop: joint law, limits, current control and PWM. It reads measurements and
// its own beliefs, and of the plant only what is on the nameplate and the bus voltage.

#include "drivetwin/core/status.hpp"
#include "drivetwin/engine/drive/block.hpp"

namespace drivetwin {

DRIVETWIN_INLINE Lanes joint_law(Block& b) {
  CommandLanes& c = b.command;
  const Lanes torque = c.torque + c.stiffness * (c.position - b.now.measured_position) +
                       c.damping * (c.velocity - b.now.measured_velocity);
  c.position += c.velocity * kTickPeriod;
  return torque;
}

/// Torque is limited twice: at the joint law, and at the current reference.
DRIVETWIN_INLINE void set_current_reference(Block& b, const Lanes& demand) {
  FirmwareLanes& f = b.firmware;
  f.torque_limit = max(f.torque_limit - f.torque_ramp, 0.0);
  b.now.torque_command = limit(demand, f.torque_limit);
  const Lanes current = b.now.torque_command * f.amps_per_torque;
  b.now.current_q_ref = limit(current, f.current_q_limit);
  b.protection.limits = ((abs(demand) > f.torque_limit) & bit(Status::torque_limit)) |
                        ((abs(current) > f.current_q_limit) & bit(Status::current_limit));
}

/// The largest voltage vector that SVPWM gives without distortion.
DRIVETWIN_INLINE Lanes voltage_ceiling(const Block& b) {
  return b.now.bus_voltage * b.motor.bridge_gain * std::numbers::inv_sqrt3;
}

/// For a vector beyond the ceiling. The d axis goes first while motoring, where vd is negative, so
/// that the field stays under control. While generating that would starve the q axis and run away,
/// and putting q first would chatter, so there the vector is shortened as a whole.
DRIVETWIN_INLINE Dq limit_voltage(const Dq& wanted, const Lanes& ceiling) {
  const Lanes share = ceiling / max(sqrt(dot(wanted, wanted)), ceiling);
  const Lanes d = select(wanted.d < 0.0, max(wanted.d, -ceiling), wanted.d * share);
  return {d, limit(wanted.q, sqrt(max(ceiling * ceiling - d * d, 0.0)))};
}

/// Back-EMF and cross terms, as the firmware believes them.
DRIVETWIN_INLINE Dq speed_voltage(const Block& b) {
  const FirmwareLanes& f = b.firmware;
  const Lanes speed = f.speed * (kTurn * kTickRate);
  const Lanes frame_speed = speed * b.motor.commutation;
  return {-frame_speed * f.inductance.q * f.current.q,
          frame_speed * f.inductance.d * f.current.d + speed * b.motor.pole_pairs * f.flux};
}

DRIVETWIN_INLINE void control_current(Block& b) {
  FirmwareLanes& f = b.firmware;
  const Dq error{b.slow.current_d_ref - f.current.d, b.now.current_q_ref - f.current.q};
  const Dq feedforward = speed_voltage(b);
  const Dq pi{f.kp.d * error.d + (f.integral.d + f.decoupling * feedforward.d),
              f.kp.q * error.q + (f.integral.q + f.decoupling * feedforward.q)};
  f.voltage = {select(b.command.has_voltage, b.command.voltage.d, pi.d),
               select(b.command.has_voltage, b.command.voltage.q, pi.q)};

  const Lanes ceiling = voltage_ceiling(b);
  const Mask saturated = dot(f.voltage, f.voltage) > ceiling * ceiling;
  if (saturated.any()) {
    const Dq limited = limit_voltage(f.voltage, ceiling);
    f.voltage = {select(saturated, limited.d, f.voltage.d),
                 select(saturated, limited.q, f.voltage.q)};
    b.protection.limits = b.protection.limits | (saturated & bit(Status::voltage_limit));
  }
  // Anti-windup: integrate the error that the voltage given would have answered.
  f.integral.d += f.ki_step.d * error.d + f.unwind.d * (f.voltage.d - pi.d);
  f.integral.q += f.ki_step.q * error.q + f.unwind.q * (f.voltage.q - pi.q);

  f.current_sum = {f.current_sum.d + f.current.d, f.current_sum.q + f.current.q};
  f.voltage_sum = {f.voltage_sum.d + f.voltage.d, f.voltage_sum.q + f.voltage.q};
}

/// The share of the period that dead time takes from each leg at these currents.
DRIVETWIN_INLINE Phases dead_time_shift(const Phases& current, const Lanes& slope,
                                        const Lanes& share) {
  const Lanes gain = slope * share;
  return {limit(current.a * gain, share), limit(current.b * gain, share),
          limit(current.c * gain, share)};
}

/// The voltage stands still for a tick while the rotor turns by `angle`. On the sampled currents it
/// acts like a dq voltage that is larger by (angle / 2) / sin(angle / 2).
DRIVETWIN_INLINE Lanes hold_gain(const Lanes& angle) { return 1.0 + angle * angle * (1.0 / 24); }

/// SVPWM: centring the three duties is the same as sharing out the two zero vectors equally.
DRIVETWIN_INLINE void modulate(Block& b) {
  const FirmwareLanes& f = b.firmware;
  // Aim at where the rotor will be in the middle of the period in which this voltage acts.
  const Rotation aim = advanced(f.rotation, f.speed * f.lead_time);
  const Lanes gain = b.motor.bridge_gain * hold_gain(f.speed * (kTurn * b.motor.commutation));
  const Lanes per_volt = 1.0 / (b.now.bus_voltage * gain);
  const Phases wanted =
      inverse_clarke(inverse_park({f.voltage.d * per_volt, f.voltage.q * per_volt}, aim));
  const Dq expected{select(b.command.has_voltage, f.current.d, b.slow.current_d_ref),
                    select(b.command.has_voltage, f.current.q, b.now.current_q_ref)};
  const Phases shift = dead_time_shift(inverse_clarke(inverse_park(expected, aim)),
                                       b.inverter.dead_time_slope, f.dead_time_share);
  const Phases leg{wanted.a + shift.a, wanted.b + shift.b, wanted.c + shift.c};
  const Lanes centre = 0.5 - 0.5 * (max(leg.a, max(leg.b, leg.c)) + min(leg.a, min(leg.b, leg.c)));

  InverterLanes& inverter = b.inverter;
  inverter.duty = inverter.next_duty;
  inverter.next_duty = {leg.a + centre, leg.b + centre, leg.c + centre};
  if (b.needs.instant_pwm) {
    inverter.duty = {select(inverter.instant, inverter.next_duty.a, inverter.duty.a),
                     select(inverter.instant, inverter.next_duty.b, inverter.duty.b),
                     select(inverter.instant, inverter.next_duty.c, inverter.duty.c)};
  }
}

/// Over-current cannot wait for the slow loop.
DRIVETWIN_INLINE void guard_current(Block& b) {
  const Dq& current = b.firmware.current;
  const Mask tripped = dot(current, current) > b.protection.over_current_squared;
  b.protection.state = b.protection.state | (tripped & bit(Status::over_current));
  b.inverter.off = b.inverter.off | tripped;
}

DRIVETWIN_INLINE void run_firmware(Block& b) {
  guard_current(b);
  set_current_reference(b, joint_law(b));
  control_current(b);
  modulate(b);
}

}  // namespace drivetwin
