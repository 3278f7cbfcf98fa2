#pragma once

// Four drives side by side. Each part keeps the constants that configure.cpp derives from the
// parameters, and then its state. Rotor angles are in turns, so that wrapping them is exact.

#include <array>

#include "drivetwin/core/clock.hpp"
#include "drivetwin/engine/drive/frames.hpp"
#include "drivetwin/engine/drive/noise.hpp"
#include "drivetwin/engine/drive/signals.hpp"

namespace drivetwin {

/// Heat, protection and the d-axis reference are worked out once in this many ticks.
inline constexpr int kSlowTicks = 20;
inline constexpr double kSlowPeriod = kSlowTicks * kTickPeriod;

struct MotorLanes {
  Lanes pole_pairs;
  Lanes commutation;   // pole pairs; zero for a DC motor, whose frame stands still
  Lanes power_factor;  // 1.5; 1 for a DC motor
  Lanes bridge_gain;   // 1; sqrt 3 for a DC motor, which sits between legs B and C
  Dq inductance;
  Dq step_inductance;  // makes the midpoint rule exact for the winding's L/R decay
  Lanes cold_resistance, resistance_per_kelvin, cold_flux, flux_per_kelvin;
  Lanes saturation_current, saturation_slope;
  Lanes cogging_torque, cogging_periods, iron_drag, iron_viscous;

  Lanes resistance, flux;  // at the present temperatures
  Lanes saturated_flux;
  Lanes ripple_torque;  // of the last tick's PWM ripple, which the currents at its ends miss
  Rotation rotation;    // the true electrical angle
};

struct InverterLanes {
  Lanes dead_time_share;  // of the PWM period
  Lanes dead_time_slope;  // 1/A: ripple blurs the sign of a small current
  Lanes on_resistance;
  Lanes switching_share;  // bus current lost for each amp that is switched
  Lanes phase_order;      // -1 with leads B and C exchanged
  Lanes half_periods;     // of the carrier in a tick; zero for the averaged model
  Mask instant;           // without the PWM delay

  Phases duty;       // acting in this tick
  Phases next_duty;  // computed in this tick
  Mask off;
};

struct GearLanes {
  Lanes inverse_ratio;
  std::array<Lanes, 3> stiffness;
  std::array<Lanes, 2> knee_twist;
  Lanes damping, half_play, preload;
  Lanes play_compliance;  // of the spring, under the preload
  std::array<Lanes, 2> slider_stiffness, slider_travel;
  Lanes error_amplitude, error_periods;
  Lanes link_damping;
  /// Inertia between rotor and link that makes the spring's step implicit; see mechanics.hpp.
  Lanes implicit_inertia, link_implicit_inertia;

  std::array<Lanes, 2> slider;  // stretch of each hysteresis element
  Lanes engaged_twist;          // the twist without the play
  Lanes speed_ratio;            // link speed over rotor speed, at this angle
  Lanes elastic_torque;
  Lanes explicit_torque;   // with the damper's
  Mask in_play, on_flank;  // neither without backlash, or while a preload holds
};

/// At the motor shaft; the names are those that `dry_friction` expects.
struct RotorLanes {
  Lanes inertia, inverse_inertia;
  Lanes coulomb, stiction, stribeck_velocity, load_driving, load_backdriving;
  Lanes cold_viscous, viscous_per_kelvin;

  Lanes viscous;       // with the iron's, at the present temperature
  Lanes viscous_keep;  // share of the speed that it leaves after a tick
  Lanes turns, angle;  // whole turns, and the rest within half a turn
  Lanes drive_torque;  // motor and cogging
};

struct SensorLanes {
  Lanes resolution, counts_per_unit, noise, offset;
  Mask quantised;
  std::array<int, kLanes> delay{};  // ticks
  NoiseStreams streams;
};

struct SensorSet {
  SensorLanes motor_encoder;  // in turns
  SensorLanes current_a, current_b, link_encoder, torque;
  Lanes encoder_direction, encoder_zero;
  Mask encoder_lost;

  Lanes late_torque, late_link_position;
};

/// The command as the drive holds it.
struct CommandLanes {
  Lanes position, velocity, stiffness, damping, torque, current_d;
  Dq voltage;
  Mask has_current_d, has_voltage;
};

struct FirmwareLanes {
  // What it believes of the motor.
  Dq inductance;
  Lanes cold_resistance, cold_flux, temperature_trust;
  Dq kp, ki_step, unwind;
  Lanes decoupling, filter_gain, dead_time_share, lead_time;
  Lanes lag_keep, lag_gain;
  Lanes saliency;  // Lq - Ld if MTPA is on, else zero
  Lanes weakening_gain, flux_observer_gain;
  Lanes current_limit, rated_torque_limit;

  Lanes reading, encoder_turns, home, zero_correction;
  Lanes lag;    // turns by which the velocity estimator trails the encoder
  Lanes speed;  // estimated, in turns a tick
  Rotation rotation;
  Dq current, integral, voltage;
  Lanes flux, flux_correction, weakening_current;
  Lanes amps_per_torque, current_q_limit, torque_limit, torque_ramp;
  Mask calibrating;
  Lanes forced_angle, forced_speed;  // turns, turns a tick
  Dq current_sum, voltage_sum;       // since the controller last read them
};

struct ThermalLanes {
  Lanes ambient, winding_resistance, housing_resistance;
  Lanes winding_gain, housing_gain;  // K for each W over one slow period; zero without heating
};

struct ProtectionLanes {
  Mask enabled, watchdog_holds;
  Lanes watchdog_time, stop_time;
  Lanes over_current_squared, over_speed, under_voltage, over_voltage, gear_overload;
  Lanes derating_temperature, derating_slope, trip_temperature;

  Lanes command_age;  // s
  Lanes recent_gear_torque;
  Mask limits;  // bits that change every tick
  Mask state;   // all other bits
};

/// Power summed over ticks. W ticks
struct LossLanes {
  Lanes copper, iron, inverter, friction, hysteresis, damping;
};

/// Costly paths that no drive of the block needs are skipped.
struct Needs {
  bool switching = false;
  bool instant_pwm = false;
  bool delays = false;
  bool encoder_noise = false;
  bool implicit_gear = false;
  bool play = false;
};

struct Block {
  TickSignals now;
  SlowSignals slow;
  MotorLanes motor;
  InverterLanes inverter;
  GearLanes gear;
  RotorLanes rotor;
  SensorSet sensors;
  CommandLanes command;
  FirmwareLanes firmware;
  ThermalLanes thermal;
  ProtectionLanes protection;
  LossLanes recent_loss, total_loss;
  Needs needs;

  /// The link's equation: (M + armature) acceleration = link_torque + the world's forces.
  Lanes link_torque, link_acceleration;

  TickSignals peak;
  SlowSignals slow_peak;
};

/// True values of the last ticks, for sensors with a delay.
struct SensorHistory {
  static constexpr int kLength = 128;
  struct Sample {
    Lanes angle, current_a, current_b, link_position, torque;
  };
  std::array<Sample, kLength> samples;
};

}  // namespace drivetwin
