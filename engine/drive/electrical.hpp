#pragma once

// The electrical stage: inverter and windings, from one tick to the next.

#include "drivetwin/engine/drive/firmware.hpp"
#include "drivetwin/engine/drive/rotor_angles.hpp"

namespace drivetwin {

/// Means over a tick, and the current at its end.
struct ElectricalStep {
  Dq current;
  Dq mean_current;
  Dq voltage;  // at the inverter's legs
  Lanes current_squared;
  Lanes power;  // v . i
};

/// The mean current over an interval, by the implicit midpoint rule, which conserves energy:
///   Ld did/dt = vd - R id + we Lq iq,    Lq diq/dt = vq - R iq - we (Ld id + psi)
DRIVETWIN_INLINE Dq mean_current(const Block& b, const Dq& start, const Dq& voltage, double rate) {
  const MotorLanes& m = b.motor;
  const Lanes resistance = m.resistance + b.inverter.on_resistance;
  const Lanes frame_speed = b.now.rotor_velocity * m.commutation;
  const Dq inertia{m.step_inductance.d * (2 * rate), m.step_inductance.q * (2 * rate)};
  const Dq diagonal{inertia.d + resistance, inertia.q + resistance};
  const Dq cross{frame_speed * m.inductance.d, frame_speed * m.inductance.q};
  const Lanes scale = 1.0 / (diagonal.d * diagonal.q + cross.d * cross.q);
  const Dq drive{
      voltage.d + inertia.d * start.d,
      voltage.q + (inertia.q * start.q - b.now.rotor_velocity * m.pole_pairs * m.saturated_flux)};
  return {(diagonal.q * drive.d + cross.q * drive.q) * scale,
          (diagonal.d * drive.q - cross.d * drive.d) * scale};
}

/// The voltage on the windings for leg voltages given as shares of the bus, `elapsed` into the
/// tick.
DRIVETWIN_INLINE Dq winding_voltage(const Block& b, const Phases& legs, double elapsed) {
  const AlphaBeta share = clarke(legs);
  const Lanes volts = b.now.bus_voltage * b.motor.bridge_gain;
  return park({share.alpha * volts, share.beta * (volts * b.inverter.phase_order)},
              advanced(b.motor.rotation, b.now.rotor_velocity * (b.motor.commutation * elapsed)));
}

DRIVETWIN_INLINE Phases leg_currents(const Block& b, const Dq& current, const Rotation& rotation) {
  const AlphaBeta stator = inverse_park(current, rotation);
  return inverse_clarke({stator.alpha, stator.beta * b.inverter.phase_order});
}

/// A leg that is held at a rail does not switch, so it loses no dead time.
DRIVETWIN_INLINE Lanes mean_level(const Lanes& duty, const Lanes& shift) {
  return clamp(duty - select(abs(duty - 0.5) < 0.5, shift, 0.0), 0.0, 1.0);
}

DRIVETWIN_INLINE Dq averaged_voltage(const Block& b) {
  const InverterLanes& inverter = b.inverter;
  const Phases shift = dead_time_shift({b.now.current_a, b.now.current_b, b.now.current_c},
                                       inverter.dead_time_slope, inverter.dead_time_share);
  const Phases& duty = inverter.duty;
  const Dq held = winding_voltage(
      b, {mean_level(duty.a, shift.a), mean_level(duty.b, shift.b), mean_level(duty.c, shift.c)},
      kTickPeriod / 2);
  const Lanes gain = hold_gain(b.now.rotor_velocity * (b.motor.commutation * kTickPeriod));
  return {held.d * gain, held.q * gain};
}

/// With all switches open the diodes stop the current, as far as the bus voltage lets them.
/// Above the no-load speed it does not, and they rectify the back-EMF into the bus.
DRIVETWIN_INLINE Dq freewheel_voltage(const Block& b) {
  const MotorLanes& m = b.motor;
  const Dq half{0.5 * b.now.current_d, 0.5 * b.now.current_q};
  const Lanes resistance = m.resistance + b.inverter.on_resistance;
  const Lanes frame_speed = b.now.rotor_velocity * m.commutation;
  const Dq stopping{(resistance - m.step_inductance.d * (2 * kTickRate)) * half.d -
                        frame_speed * m.inductance.q * half.q,
                    (resistance - m.step_inductance.q * (2 * kTickRate)) * half.q +
                        frame_speed * m.inductance.d * half.d +
                        b.now.rotor_velocity * m.pole_pairs * m.saturated_flux};
  const Lanes ceiling = voltage_ceiling(b);
  const Lanes share = ceiling / max(sqrt(dot(stopping, stopping)), ceiling);
  return {stopping.d * share, stopping.q * share};
}

/// An inverter that is off controls nothing, and starts afresh when it comes back.
DRIVETWIN_INLINE void idle_firmware(Block& b) {
  const Mask off = b.inverter.off;
  for (Lanes* value : {&b.firmware.integral.d, &b.firmware.integral.q, &b.now.torque_command,
                       &b.now.current_q_ref}) {
    *value = select(off, 0.0, *value);
  }
  b.protection.limits = b.protection.limits & ~off;
}

/// Redoes the step edge by edge, in the lanes that have a switched inverter. switched_inverter.cpp
void switch_edges(Block& b, Tick tick, ElectricalStep& step);

DRIVETWIN_INLINE void run_electrical(Block& b, Tick tick) {
  const Dq start{b.now.current_d, b.now.current_q};
  Dq voltage = averaged_voltage(b);
  if (b.inverter.off.any()) {
    const Dq freewheel = freewheel_voltage(b);
    voltage = {select(b.inverter.off, freewheel.d, voltage.d),
               select(b.inverter.off, freewheel.q, voltage.q)};
    idle_firmware(b);
  }
  const Dq mean = mean_current(b, start, voltage, kTickRate);
  ElectricalStep step{{mean.d + mean.d - start.d, mean.q + mean.q - start.q},
                      mean,
                      voltage,
                      dot(mean, mean),
                      dot(voltage, mean)};
  if (b.needs.switching) {
    ElectricalStep switched = step;  // a copy, so that `step` can stay in registers
    switch_edges(b, tick, switched);
    step = switched;
  }

  const InverterLanes& inverter = b.inverter;
  const Lanes switched_amps = abs(b.now.current_a) + abs(b.now.current_b) + abs(b.now.current_c);
  const Lanes switching_current =
      select(inverter.off, 0.0, inverter.switching_share * switched_amps);
  const Lanes loss_per_ohm = b.motor.power_factor * step.current_squared;
  b.recent_loss.copper += b.motor.resistance * loss_per_ohm;
  b.recent_loss.inverter +=
      inverter.on_resistance * loss_per_ohm + switching_current * b.now.bus_voltage;
  b.now.bus_current = step.power * (b.motor.power_factor / b.now.bus_voltage) + switching_current;
  b.now.current_d = step.current.d;
  b.now.current_q = step.current.q;
  b.now.voltage_d = step.voltage.d - inverter.on_resistance * step.mean_current.d;
  b.now.voltage_q = step.voltage.q - inverter.on_resistance * step.mean_current.q;
}

DRIVETWIN_INLINE Lanes air_gap_torque(const MotorLanes& m, const Dq& current) {
  return m.power_factor * m.pole_pairs * current.q *
         (m.saturated_flux + (m.inductance.d - m.inductance.q) * current.d);
}

/// What follows from the rotor's angle and the dq currents.
DRIVETWIN_INLINE void update_motor(Block& b, const RotorAngles& angles) {
  MotorLanes& m = b.motor;
  const Dq current{b.now.current_d, b.now.current_q};
  m.rotation = angles.electrical;
  const Phases legs = leg_currents(b, current, m.rotation);
  b.now.current_a = legs.a;
  b.now.current_b = legs.b;
  b.now.current_c = legs.c;

  m.saturated_flux =
      m.flux / (1.0 + m.saturation_slope * max(abs(current.q) - m.saturation_current, 0.0));
  b.now.motor_torque = air_gap_torque(m, current) + m.ripple_torque;
  b.rotor.drive_torque = b.now.motor_torque + m.cogging_torque * angles.cogging.sin;
}

}  // namespace drivetwin
