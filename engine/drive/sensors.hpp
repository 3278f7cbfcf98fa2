#pragma once

// The sense stage: from true values to what the firmware and the controller read.

#include "drivetwin/engine/drive/block.hpp"

namespace drivetwin {

DRIVETWIN_INLINE Lanes quantise(const SensorLanes& sensor, const Lanes& value) {
  return select(sensor.quantised, round(value * sensor.counts_per_unit) * sensor.resolution, value);
}

DRIVETWIN_INLINE Lanes read(const SensorLanes& sensor, const Lanes& truth, Tick tick) {
  return quantise(sensor, truth + (sensor.offset + sensor.noise * sensor.streams.at(tick)));
}

DRIVETWIN_INLINE SensorHistory::Sample sensed_truth(const Block& b) {
  return {b.rotor.angle, b.now.current_a, b.now.current_b, b.now.link_position, b.now.gear_torque};
}

/// Records this tick's truth, and gives the one that is as old as the sensor's delay.
DRIVETWIN_INLINE Lanes delayed(const Lanes& truth, const SensorLanes& sensor,
                               SensorHistory& history, Lanes SensorHistory::Sample::* field,
                               Tick tick) {
  constexpr Tick kWrap = SensorHistory::kLength - 1;
  history.samples[tick & kWrap].*field = truth;
  Lanes late;
  for (int lane = 0; lane < kLanes; ++lane) {
    late[lane] = (history.samples[(tick - sensor.delay[lane]) & kWrap].*field)[lane];
  }
  return late;
}

DRIVETWIN_INLINE Lanes read_motor_encoder(const Block& b, const Lanes& angle, Tick tick) {
  const SensorLanes& encoder = b.sensors.motor_encoder;
  const Lanes seen = b.sensors.encoder_direction * angle + b.sensors.encoder_zero;
  const Lanes reading =
      b.needs.encoder_noise ? read(encoder, seen, tick) : quantise(encoder, seen + encoder.offset);
  return select(b.sensors.encoder_lost, b.firmware.reading, reading);
}

/// Counts whole turns, and estimates the speed. The same two lines are a critically damped PLL
/// or, with `lag_keep` zero, a low-pass on the difference.
DRIVETWIN_INLINE void track_encoder(Block& b, const Lanes& reading) {
  FirmwareLanes& f = b.firmware;
  const Lanes wraps = round(reading - f.reading);
  f.lag = f.lag * f.lag_keep + (reading - f.reading - wraps) - f.speed;
  f.speed += f.lag_gain * f.lag;
  f.encoder_turns -= wraps;
  f.reading = reading;
  const Lanes turn_at_joint = kTurn * b.gear.inverse_ratio;
  b.now.measured_position = (f.encoder_turns + reading) * turn_at_joint + f.home;
  b.now.measured_velocity = f.speed * turn_at_joint * kTickRate;
}

DRIVETWIN_INLINE void sense_angle(Block& b, SensorHistory* history, Tick tick) {
  Lanes angle = b.rotor.angle;
  if (b.needs.delays) {
    angle = delayed(angle, b.sensors.motor_encoder, *history, &SensorHistory::Sample::angle, tick);
  }
  track_encoder(b, read_motor_encoder(b, angle, tick));
}

/// The electrical angle as the firmware believes it.
DRIVETWIN_INLINE void commutate(Block& b) {
  FirmwareLanes& f = b.firmware;
  f.forced_angle += f.forced_speed;
  f.rotation = rotation_of_turns(
      select(f.calibrating, f.forced_angle, f.reading * b.motor.commutation + f.zero_correction));
}

/// The currents, and what the sensors at the link will show the controller.
DRIVETWIN_INLINE void sense_load(Block& b, SensorHistory* history, Tick tick) {
  using Sample = SensorHistory::Sample;
  SensorSet& s = b.sensors;
  Lanes true_a = b.now.current_a;
  Lanes true_b = b.now.current_b;
  s.late_torque = b.now.gear_torque;
  s.late_link_position = b.now.link_position;
  if (b.needs.delays) {
    true_a = delayed(true_a, s.current_a, *history, &Sample::current_a, tick);
    true_b = delayed(true_b, s.current_b, *history, &Sample::current_b, tick);
    s.late_torque = delayed(s.late_torque, s.torque, *history, &Sample::torque, tick);
    s.late_link_position =
        delayed(s.late_link_position, s.link_encoder, *history, &Sample::link_position, tick);
  }

  // Two phases are measured; the third is what they leave.
  FirmwareLanes& f = b.firmware;
  const Lanes a = read(s.current_a, true_a, tick);
  const Lanes second = read(s.current_b, true_b, tick);
  const Dq current = park({a, (a + second + second) * std::numbers::inv_sqrt3}, f.rotation);
  f.current.d += f.filter_gain * (current.d - f.current.d);
  f.current.q += f.filter_gain * (current.q - f.current.q);
}

DRIVETWIN_INLINE void sense(Block& b, SensorHistory* history, Tick tick) {
  sense_angle(b, history, tick);
  commutate(b);
  sense_load(b, history, tick);
}

/// The sensors that only the controller reads.
DRIVETWIN_INLINE void sense_for_controller(Block& b, Tick tick) {
  b.slow.measured_torque = read(b.sensors.torque, b.sensors.late_torque, tick);
  b.slow.measured_link_position = read(b.sensors.link_encoder, b.sensors.late_link_position, tick);
  b.slow.applied_torque = b.firmware.current.q / b.firmware.amps_per_torque;
}

}  // namespace drivetwin
