#include "drivetwin/core/drive.hpp"

namespace drivetwin {

void Drive::Motor::declare(Parameters& p) {
  p.choice("kind", &kind, {"pmsm", "dc"},
           "A brushed DC motor uses the q axis alone, with Kt = Ke = pole_pairs x flux_linkage");
  p.number("pole_pairs", &pole_pairs, "", {1, 200}, "Pairs of magnet poles");
  p.number("resistance", &resistance, "ohm", {1e-4, 1e3}, "Per phase, star equivalent, at 20 C");
  p.number("inductance_d", &inductance_d, "H", {1e-7, 10}, "Per phase, along the magnets");
  p.number("inductance_q", &inductance_q, "H", {1e-7, 10}, "Per phase, across the magnets");
  p.number("flux_linkage", &flux_linkage, "Wb", {1e-6, 100},
           "Of the magnets, phase peak, at 20 C: Kt = 1.5 x pole_pairs x this");
  p.number("inertia", &inertia, "kg m2", {1e-10, 1e3}, "Of the rotor");
  p.number("saturation_current", &saturation_current, "A", {1e-3, 1e5},
           "The q current above which Kt falls");
  p.number("saturation_droop", &saturation_droop, "", {0, 0.9},
           "At twice the saturation current, Kt is divided by 1 + this");
  p.number("cogging_torque", &cogging_torque, "Nm", {0, 1e3}, "Amplitude of the cogging");
  p.number("cogging_periods", &cogging_periods, "", {1, 5000}, "Cogging periods in a motor turn");
  p.number("iron_drag", &iron_drag, "Nm", {0, 1e3}, "Constant drag from magnetic hysteresis");
  p.number("iron_viscous", &iron_viscous, "Nms/rad", {0, 1e2}, "Drag from eddy currents");
  p.number("resistance_per_kelvin", &resistance_per_kelvin, "1/K", {0, 0.008},
           "Relative rise of resistance with winding temperature");
  p.number("flux_per_kelvin", &flux_per_kelvin, "1/K", {-0.003, 0},
           "Relative change of magnet flux with housing temperature");
}

void Drive::Gear::declare(Parameters& p) {
  p.number("ratio", &ratio, "", {1, 1e4}, "Motor turns for each turn of the joint");
  p.number("stiffness", &stiffness, "Nm/rad", {1e-3, 1e9},
           "One value, or three: below, between and above the knees");
  p.number("stiffness_knees", &stiffness_knees, "Nm", {1e-6, 1e6},
           "The two torques at which the stiffness changes");
  p.number("damping", &damping, "Nms/rad", {0, 1e5}, "Across the gear's spring");
  p.number("backlash", &backlash, "rad", {0, 0.5}, "Total play");
  p.number("preload", &preload, "Nm", {0, 1e5}, "The play stays closed below this torque");
  p.number("hysteresis", &hysteresis, "rad", {0, 0.05},
           "Width of a full torsion loop at zero torque");
  p.number("transmission_error", &transmission_error, "rad", {0, 0.01},
           "Kinematic error, peak to peak");
  p.number("transmission_error_periods", &transmission_error_periods, "", {1, 200},
           "Periods of that error in a motor turn");
  p.number("input_inertia", &input_inertia, "kg m2", {0, 1e3}, "Of the gear's input shaft");
  p.number("rated_torque", &rated_torque, "Nm", {1e-6, 1e6},
           "Continuous rating, for reports and for choosing a drive");
}

void Drive::Friction::declare(Parameters& p) {
  p.number("coulomb", &coulomb, "Nm", {0, 1e5}, "Sliding friction without load, at the joint");
  p.number("stiction", &stiction, "", {0, 10}, "Breakaway is coulomb x (1 + this)");
  p.number("stribeck_velocity", &stribeck_velocity, "rad/s", {1e-6, 1e3},
           "Joint speed at which half the stiction is left");
  p.number("viscous", &viscous, "Nms/rad", {0, 1e6}, "At the joint, at 20 C");
  p.number("load_driving", &load_driving, "", {0, 10},
           "Friction for each Nm of gear torque while the motor drives the load");
  p.number("load_backdriving", &load_backdriving, "", {0, 10},
           "The same while the load drives the motor; 1 or more locks the gear");
  p.number("viscous_per_kelvin", &viscous_per_kelvin, "1/K", {-0.1, 0},
           "Viscous friction goes with exp(this x (housing temperature - 20 C))");
}

void Drive::Link::declare(Parameters& p) {
  p.number("damping", &damping, "Nms/rad", {0, 1e6}, "Viscous friction of the link's bearing");
}

void Drive::Thermal::declare(Parameters& p) {
  p.number("ambient", &ambient, "C", {-60, 200}, "Temperature of the surroundings");
  p.number("start", &start, "C", {-60, 250},
           "Of winding and housing at the start; ambient if unset");
  p.number("winding_capacity", &winding_capacity, "J/K", {1e-2, 1e9},
           "Heat capacity of the winding");
  p.number("winding_resistance", &winding_resistance, "K/W", {1e-3, 1e4},
           "From winding to housing");
  p.number("housing_capacity", &housing_capacity, "J/K", {1e-2, 1e9},
           "Heat capacity of housing, magnets and gear");
  p.number("housing_resistance", &housing_resistance, "K/W", {1e-3, 1e4},
           "From housing to ambient");
}

void Drive::Inverter::declare(Parameters& p) {
  p.choice("kind", &kind, {"averaged", "switched"}, "Mean voltages, or every edge of the PWM");
  p.number("switching_rate", &switching_rate, "Hz", {1e3, 2e5},
           "PWM carrier; a multiple of 10 kHz for the switched inverter");
  p.number("dead_time", &dead_time, "s", {0, 1e-5}, "Both switches of a leg are off for this long");
  p.number("on_resistance", &on_resistance, "ohm", {0, 10}, "Of one switch");
  p.number("switching_time", &switching_time, "s", {0, 1e-5},
           "Length of one edge, which sets the switching loss");
}

void Drive::Supply::declare(Parameters& p) {
  p.number("voltage", &voltage, "V", {1, 1e4},
           "Of the source; drives that start with the same voltage share a bus");
  p.number("resistance", &resistance, "ohm", {0, 100},
           "Of source and cable; a shared bus takes the largest");
  p.number("capacitance", &capacitance, "F", {1e-5, 1e3}, "This drive's part of the bus capacitor");
  p.flag("regenerative", &regenerative, "The source takes current back, as a battery does");
  p.number("brake_voltage", &brake_voltage, "V", {1, 2e4},
           "The brake resistor conducts above this; 1.12 x the starting voltage if unset");
  p.number("brake_resistance", &brake_resistance, "ohm", {1e-2, 1e9},
           "This drive's brake resistor");
}

void Drive::CurrentLoop::declare(Parameters& p) {
  p.number("bandwidth", &bandwidth, "rad/s", {1, 1e5}, "Sets kp = this x L and ki = this x R");
  p.number("kp", &kp, "V/A", {1e-6, 1e6}, "In place of the bandwidth's, on both axes");
  p.number("ki", &ki, "V/(A s)", {0, 1e9}, "In place of the bandwidth's, on both axes");
  p.number("filter_bandwidth", &filter_bandwidth, "rad/s", {1, 1e6},
           "Low-pass on the measured dq currents; none if unset");
  p.flag("decoupling", &decoupling, "Feed back-EMF and the cross terms forward");
  p.flag("mtpa", &mtpa, "Choose the d current for most torque per amp");
  p.flag("field_weakening", &field_weakening, "Use negative d current when the voltage runs out");
  p.number("dead_time_compensation", &dead_time_compensation, "", {0, 2},
           "Share of the dead time's voltage that is added back");
}

void Drive::Firmware::declare(Parameters& p) {
  p.choice("velocity_estimator", &velocity_estimator, {"pll", "low_pass"},
           "How velocity comes from the motor encoder");
  p.number("velocity_bandwidth", &velocity_bandwidth, "rad/s", {0.1, 1e6}, "Of that estimator");
  p.flag("temperature_compensation", &temperature_compensation,
         "Correct the believed resistance and flux for measured temperatures");
  p.flag("flux_observer", &flux_observer, "Estimate the magnet flux from back-EMF while turning");
  p.number("flux_observer_bandwidth", &flux_observer_bandwidth, "rad/s", {0.01, 500},
           "Of the flux observer");
  constexpr Range kScale{0.1, 10};
  p.number("resistance_scale", &resistance_scale, "", kScale, "Believed over true resistance");
  p.number("inductance_d_scale", &inductance_d_scale, "", kScale, "Believed over true Ld");
  p.number("inductance_q_scale", &inductance_q_scale, "", kScale, "Believed over true Lq");
  p.number("flux_scale", &flux_scale, "", kScale, "Believed over true flux, and so Kt");
}

void Drive::Sensor::declare(Parameters& p) {
  const double largest = unit == "rad" ? 3 : 1e3;
  p.number("resolution", &resolution, unit, {0, largest}, "One count; zero for no quantisation");
  p.number("noise", &noise, unit, {0, largest}, "White noise, rms");
  p.number("offset", &offset, unit, {-largest, largest}, "Added to every reading");
  p.number("delay", &delay, "s", {0, 0.006}, "Age of a reading, rounded to whole ticks");
}

void Drive::Limits::declare(Parameters& p) {
  p.number("current", &current, "A", {1e-3, 1e6}, "On the current reference, phase peak");
  p.number("torque", &torque, "Nm", {1e-4, 1e7}, "On the joint law's torque");
}

void Drive::Modes::declare(Parameters& p) {
  p.number("soft_stiffness", &soft_stiffness, "Nm/rad", {1e-6, 1e9},
           "The default of the soft mode, as far as it is stable; from the load if unset");
  p.number("precise_stiffness", &precise_stiffness, "Nm/rad", {1e-6, 1e9},
           "The same for the precise mode");
}

void Drive::Protection::declare(Parameters& p) {
  p.flag("enabled", &enabled, "Off: nothing trips or derates, but the emergency stop still works");
  p.number("watchdog_time", &watchdog_time, "s", {1e-3, 1e6}, "Longest wait for a command");
  p.choice("watchdog_action", &watchdog_action, {"zero", "hold"},
           "What becomes of the torque after that wait");
  p.number("stop_time", &stop_time, "s", {0, 60},
           "An emergency stop ramps the torque to zero over this, then coasts");
  p.number("over_current", &over_current, "A", {1e-3, 1e7},
           "Trip level; 1.5 x limits.current if unset");
  p.number("over_speed", &over_speed, "rad/s", {1e-3, 1e6},
           "Trip level at the joint; none if unset");
  p.number("under_voltage", &under_voltage, "V", {0, 1e4},
           "Trip level; 0.6 x the starting voltage if unset");
  p.number("over_voltage", &over_voltage, "V", {1, 1e5},
           "Trip level; 1.3 x the starting voltage if unset");
  p.number("gear_overload", &gear_overload, "Nm", {1e-4, 1e7}, "Trip level; none if unset");
  p.number("derating_temperature", &derating_temperature, "C", {-60, 300},
           "Above this winding temperature the current limit falls, to a quarter at the trip");
  p.number("trip_temperature", &trip_temperature, "C", {-60, 300}, "Of the winding");
}

void Drive::Fault::declare(Parameters& p) {
  p.flag("encoder_reversed", &encoder_reversed, "The motor encoder counts backwards");
  p.flag("phases_swapped", &phases_swapped, "Motor leads B and C are exchanged");
  p.flag("encoder_lost", &encoder_lost, "The motor encoder stops answering");
  p.number("encoder_zero", &encoder_zero, "rad", {-7, 7}, "Electrical error of the encoder's zero");
}

void Drive::Effects::declare(Parameters& p) {
  p.flag("friction", &friction, "Coulomb, Stribeck, viscous and load-dependent gear friction");
  p.flag("cogging", &cogging, "Cogging torque");
  p.flag("iron_loss", &iron_loss, "Drag from the motor's iron");
  p.flag("saturation", &saturation, "Fall of Kt at high current");
  p.flag("hysteresis", &hysteresis, "The gear's torsion loop");
  p.flag("backlash", &backlash, "The gear's play");
  p.flag("transmission_error", &transmission_error, "The gear's kinematic error");
  p.flag("dead_time", &dead_time, "The inverter's dead time");
  p.flag("switch_loss", &switch_loss, "Conduction and switching losses of the inverter");
  p.flag("noise", &noise, "Noise of all sensors");
  p.flag("quantisation", &quantisation, "Resolution of all sensors");
  p.flag("sensor_offset", &sensor_offset, "Offsets of all sensors");
  p.flag("sensor_delay", &sensor_delay, "Delays of all sensors");
  p.flag("heating", &heating, "Off: temperatures stay where they are");
  p.flag("bus_sag", &bus_sag, "Off: the bus stays at the source's voltage, both ways");
  p.flag("pwm_delay", &pwm_delay, "A new voltage acts one tick after it is computed");
}

void Drive::declare(Parameters& p) {
  p.text("description", &description, "One line on what this drive is");
  p.section("motor", motor);
  p.section("gear", gear);
  p.section("friction", friction);
  p.section("link", link);
  p.section("thermal", thermal);
  p.section("inverter", inverter);
  p.section("supply", supply);
  p.section("current_loop", current_loop);
  p.section("firmware", firmware);
  p.section("motor_encoder", motor_encoder);
  p.section("link_encoder", link_encoder);
  p.section("current_sensor", current_sensor);
  p.section("torque_sensor", torque_sensor);
  p.section("limits", limits);
  p.section("modes", modes);
  p.section("protection", protection);
  p.section("fault", fault);
  p.section("effects", effects);
}

}  // namespace drivetwin
