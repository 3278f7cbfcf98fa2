#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "drivetwin/core/parameters.hpp"

namespace drivetwin {

/// Resistance, flux and friction are given at this temperature. deg C
inline constexpr double kReferenceTemperature = 20;

/// The parameters of one joint's actuator. Units and meanings are in the declarations, drive.cpp.
struct Drive {
  struct Motor {
    enum class Kind { pmsm, dc };
    Kind kind = Kind::pmsm;
    int pole_pairs = 1;
    double resistance = 1;
    double inductance_d = 1e-3;
    double inductance_q = 1e-3;
    double flux_linkage = 0.05;
    double inertia = 1e-4;
    double saturation_current = 10;
    double saturation_droop = 0;
    double cogging_torque = 0;
    int cogging_periods = 12;
    double iron_drag = 0;
    double iron_viscous = 0;
    double resistance_per_kelvin = 0.00393;
    double flux_per_kelvin = -0.0012;

    /// Power is this times (vd id + vq iq): 1.5 for three phases, 1 for a DC motor.
    [[nodiscard]] double power_factor() const { return kind == Kind::pmsm ? 1.5 : 1.0; }
    [[nodiscard]] double torque_constant() const {
      return power_factor() * pole_pairs * flux_linkage;
    }
    /// The d-axis current that gives most torque per amp beside `current_q`.
    [[nodiscard]] double mtpa_current_d(double current_q) const;
    void declare(Parameters& p);
    bool operator==(const Motor&) const = default;
  };

  struct Gear {
    double ratio = 1;
    List stiffness{1e4};
    List stiffness_knees;
    double damping = 0;
    double backlash = 0;
    double preload = 0;
    double hysteresis = 0;
    double transmission_error = 0;
    int transmission_error_periods = 2;
    double input_inertia = 0;
    std::optional<double> rated_torque;

    /// The spring alone, without backlash or hysteresis.
    [[nodiscard]] double twist_at(double torque) const;
    [[nodiscard]] double stiffness_at(double torque) const;
    void declare(Parameters& p);
    bool operator==(const Gear&) const = default;
  };

  struct Friction {
    double coulomb = 0;
    double stiction = 0;
    double stribeck_velocity = 0.01;
    double viscous = 0;
    double load_driving = 0;
    double load_backdriving = 0;
    double viscous_per_kelvin = -0.05;

    void declare(Parameters& p);
    bool operator==(const Friction&) const = default;
  };

  struct Link {
    double damping = 0;

    void declare(Parameters& p);
    bool operator==(const Link&) const = default;
  };

  struct Thermal {
    double ambient = 20;
    std::optional<double> start;
    double winding_capacity = 100;
    double winding_resistance = 1;
    double housing_capacity = 1000;
    double housing_resistance = 1;

    void declare(Parameters& p);
    bool operator==(const Thermal&) const = default;
  };

  struct Inverter {
    enum class Kind { averaged, switched };
    Kind kind = Kind::averaged;
    double switching_rate = 20000;
    double dead_time = 0;
    double on_resistance = 0;
    double switching_time = 0;

    void declare(Parameters& p);
    bool operator==(const Inverter&) const = default;
  };

  struct Supply {
    double voltage = 48;
    double resistance = 0.05;
    double capacitance = 1e-3;
    bool regenerative = false;
    std::optional<double> brake_voltage;
    double brake_resistance = 2;

    void declare(Parameters& p);
    bool operator==(const Supply&) const = default;
  };

  struct CurrentLoop {
    double bandwidth = 5000;
    std::optional<double> kp;
    std::optional<double> ki;
    std::optional<double> filter_bandwidth;
    bool decoupling = true;
    bool mtpa = true;
    bool field_weakening = false;
    double dead_time_compensation = 0.9;

    void declare(Parameters& p);
    bool operator==(const CurrentLoop&) const = default;
  };

  struct Firmware {
    enum class VelocityEstimator { pll, low_pass };
    VelocityEstimator velocity_estimator = VelocityEstimator::pll;
    double velocity_bandwidth = 4000;
    bool temperature_compensation = true;
    bool flux_observer = false;
    double flux_observer_bandwidth = 20;
    double resistance_scale = 1;
    double inductance_d_scale = 1;
    double inductance_q_scale = 1;
    double flux_scale = 1;

    void declare(Parameters& p);
    bool operator==(const Firmware&) const = default;
  };

  struct Sensor {
    std::string_view unit;
    double resolution = 0;
    double noise = 0;
    double offset = 0;
    double delay = 0;

    void declare(Parameters& p);
    bool operator==(const Sensor&) const = default;
  };

  struct Limits {
    double current = 10;
    double torque = 100;

    void declare(Parameters& p);
    bool operator==(const Limits&) const = default;
  };

  /// For controllers, as the factory settings of a drive that is sold with stiffness modes.
  struct Modes {
    std::optional<double> soft_stiffness;
    std::optional<double> precise_stiffness;

    void declare(Parameters& p);
    bool operator==(const Modes&) const = default;
  };

  struct Protection {
    enum class WatchdogAction { zero, hold };
    bool enabled = true;
    double watchdog_time = 0.1;
    WatchdogAction watchdog_action = WatchdogAction::zero;
    double stop_time = 0.1;
    std::optional<double> over_current;
    std::optional<double> over_speed;
    std::optional<double> under_voltage;
    std::optional<double> over_voltage;
    std::optional<double> gear_overload;
    double derating_temperature = 100;
    double trip_temperature = 125;

    void declare(Parameters& p);
    bool operator==(const Protection&) const = default;
  };

  struct Fault {
    bool encoder_reversed = false;
    bool phases_swapped = false;
    bool encoder_lost = false;
    double encoder_zero = 0;

    void declare(Parameters& p);
    bool operator==(const Fault&) const = default;
  };

  /// A switch for each effect, so that it can be turned off without losing its figures.
  struct Effects {
    bool friction = true;
    bool cogging = true;
    bool iron_loss = true;
    bool saturation = true;
    bool hysteresis = true;
    bool backlash = true;
    bool transmission_error = true;
    bool dead_time = true;
    bool switch_loss = true;
    bool noise = true;
    bool quantisation = true;
    bool sensor_offset = true;
    bool sensor_delay = true;
    bool heating = true;
    bool bus_sag = true;
    bool pwm_delay = true;

    void declare(Parameters& p);
    bool operator==(const Effects&) const = default;
  };

  std::string description;
  Motor motor;
  Gear gear;
  Friction friction;
  Link link;
  Thermal thermal;
  Inverter inverter;
  Supply supply;
  CurrentLoop current_loop;
  Firmware firmware;
  Sensor motor_encoder{"rad"};
  Sensor link_encoder{"rad"};
  Sensor current_sensor{"A"};
  Sensor torque_sensor{"Nm"};
  Limits limits;
  Modes modes;
  Protection protection;
  Fault fault;
  Effects effects;

  void declare(Parameters& p);
  /// Checks what no single range can: lengths, and values that must fit each other.
  /// `prefix` goes before the keys in the message.
  void validate(std::string_view prefix = "") const;
  bool operator==(const Drive&) const = default;

  /// The drive as it acts: the figures of each effect that is switched off are zero.
  [[nodiscard]] Drive effective() const;
  /// Without imperfections. Electrical dynamics, limits and the gear's spring and damper stay.
  [[nodiscard]] Drive ideal() const;
  /// The motor as the firmware believes it to be.
  [[nodiscard]] Motor believed_motor() const;
  /// Rotor and gear input, as the joint feels them. kg m2
  [[nodiscard]] double reflected_inertia() const {
    return (motor.inertia + gear.input_inertia) * gear.ratio * gear.ratio;
  }
};

}  // namespace drivetwin
