#include "drivetwin/controllers/parts/resonance.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "drivetwin/controllers/parts/filters.hpp"
#include "drivetwin/core/clock.hpp"
#include "drivetwin/core/measurement.hpp"

namespace drivetwin {

using std::numbers::pi;

void TorqueFeedback::declare(Parameters& p) {
  p.flag("enabled", &enabled, "Feed the joint torque sensor back");
  p.number("damping_ratio", &damping_ratio, "", {0, 2},
           "Added to the gear's resonance, where the control rate can reach it");
  p.number("gain", &gain, "", {0, 100},
           "On the torque error; rotor and friction feel 1 + gain times smaller");
}

void TorqueFeedback::prepare(const Tuning& tuning, double period) {
  constexpr double kFilterAbove = 8;
  if (!enabled) started_ = false;
  joints_.resize(tuning.size());
  for (std::size_t j = 0; j < joints_.size(); ++j) {
    const JointTuning& joint = tuning[j];
    const double speed = joint.resonance();
    // A quarter of a cycle late, the same feedback would excite the resonance.
    const double phase = speed * (joint.torque_lag + period) + 1 / kFilterAbove;
    const double in_phase = phase < pi / 2 ? std::cos(phase) : 0;
    joints_[j].rate_gain =
        in_phase * 2 * damping_ratio * speed * joint.rotor_inertia / joint.gear_stiffness;
    joints_[j].smoothing = smoothing(kFilterAbove * speed, period);
  }
}

void TorqueFeedback::apply(const Measurement& m, Command& command) {
  for (int j = 0; j < std::ssize(joints_); ++j) {
    Joint& joint = joints_[j];
    if (!started_) joint.torque = m.measured_torque[j];
    const double change = joint.smoothing * (m.measured_torque[j] - joint.torque);
    joint.torque += change;
    // demand + gain (demand - sensed), with the spring and damper left in the drive.
    command.stiffness[j] *= 1 + gain;
    command.damping[j] *= 1 + gain;
    command.torque[j] +=
        gain * (command.torque[j] - m.measured_torque[j]) - joint.rate_gain * change / m.period;
  }
  started_ = true;
}

void Notch::declare(Parameters& p) {
  p.flag("enabled", &enabled, "Filter the torque demand");
  p.number("frequency", &frequency, "Hz", {1e-2, 1e4},
           "The middle of the band; if unset, the gear's resonance in the start pose");
  p.number("width", &width, "", {0.01, 10}, "Between the half-power points, over the frequency");
  p.number("depth", &depth, "", {0, 1}, "The share that is taken out in the middle");
}

void Notch::prepare(const Tuning& tuning, double period) {
  if (!enabled) started_ = false;
  joints_.resize(tuning.size());
  const Vector middle =
      spread("notch.frequency", frequency, each_joint(tuning, &JointTuning::resonance) / (2 * pi));
  for (int j = 0; j < middle.size(); ++j) {
    const bool in_reach = middle[j] * period < 0.5;
    if (enabled && !in_reach && !frequency.empty()) {
      throw InputError("notch.frequency = {}: must be under half the control rate, {:g} Hz",
                       middle[j], 0.5 / period);
    }
    // The bilinear transform, exact at the middle.
    const double angle = in_reach ? 2 * pi * middle[j] * period : 0;
    const double half_band = std::sin(angle) * width / 2;
    BandPass& filter = joints_[j];
    filter.gain = half_band / (1 + half_band);
    filter.a1 = in_reach ? -2 * std::cos(angle) / (1 + half_band) : 0;
    filter.a2 = in_reach ? (1 - half_band) / (1 + half_band) : 0;
  }
}

std::complex<double> Notch::response(int joint, double speed, double period) const {
  if (speed * period >= pi) return 1;
  const BandPass& filter = joints_[joint];
  const auto back = std::polar(1.0, -speed * period);
  const auto band =
      filter.gain * (1.0 - back * back) / (1.0 + back * (filter.a1 + back * filter.a2));
  // The drive's spring acts at once, but what is taken out of it is held for a period.
  return 1.0 - depth * band * std::polar(1.0, -speed * (period - kTickPeriod) / 2);
}

void Notch::apply(const Measurement& m, Command& command) {
  for (int j = 0; j < std::ssize(joints_); ++j) {
    auto& [gain, a1, a2, inputs, outputs] = joints_[j];
    const double demand = command.torque_at(m, j);
    if (!started_) {
      inputs.fill(demand);
      outputs.fill(0);
    }
    const double band = gain * (demand - inputs[1]) - a1 * outputs[0] - a2 * outputs[1];
    inputs = {demand, inputs[0]};
    outputs = {band, outputs[0]};
    command.torque[j] -= depth * band;
  }
  started_ = true;
}

}  // namespace drivetwin
