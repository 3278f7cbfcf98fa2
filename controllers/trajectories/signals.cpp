#include "drivetwin/controllers/trajectories/signals.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "drivetwin/controllers/trajectories/spline.hpp"
#include "drivetwin/core/clock.hpp"

namespace drivetwin {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;
constexpr Range kFrequencies{0, kTickRate / 2.0};

void rest_at(const Vector& place, Vector& value, Vector& rate, Vector& acceleration) {
  value = place;
  rate.setZero();
  acceleration.setZero();
}

Vector spread_or_zero(std::string_view key, const List& values, const Vector& origin) {
  return spread(key, values, Vector::Zero(origin.size()));
}

}  // namespace

void declare_start(Parameters& p, double* start) {
  p.number("start", start, "s", {0, kLongestTime}, "The wait before it begins");
}

void Hold::declare(Parameters& p) {
  p.number("position", &position, "rad", kAnyValue, "Where to stay; the present target if unset");
}

void Hold::prepare(const Vector& origin, RobotModel* /*model*/) {
  held_ = spread("position", position, origin);
}

void Hold::sample(double /*time*/, Vector& value, Vector& rate, Vector& acceleration) const {
  rest_at(held_, value, rate, acceleration);
}

void Step::declare(Parameters& p) {
  p.number("position", &position, "rad", kAnyValue, "Where to jump to");
  declare_start(p, &start);
}

void Step::prepare(const Vector& origin, RobotModel* /*model*/) {
  after_ = spread("position", position, origin);
  before_ = origin;
}

void Step::sample(double time, Vector& value, Vector& rate, Vector& acceleration) const {
  rest_at(time < start ? before_ : after_, value, rate, acceleration);
}

void Ramp::declare(Parameters& p) {
  p.number("velocity", &velocity, "rad/s", kAnyValue, "The constant rate of change");
  p.number("duration", &duration, "s", {0, kLongestTime}, "How long it moves; for ever if unset");
  declare_start(p, &start);
}

void Ramp::prepare(const Vector& origin, RobotModel* /*model*/) {
  velocity_ = spread_or_zero("velocity", velocity, origin);
  origin_ = origin;
}

void Ramp::sample(double time, Vector& value, Vector& rate, Vector& acceleration) const {
  const double end = duration.value_or(kLongestTime);
  rest_at(origin_, value, rate, acceleration);
  value += std::clamp(time - start, 0.0, end) * velocity_;
  if (time >= start && time - start < end) rate = velocity_;
}

void Sine::declare(Parameters& p) {
  p.number("amplitude", &amplitude, "rad", kAnyValue, "Peak distance from where it begins");
  p.number("frequency", &frequency, "Hz", kFrequencies, "Cycles a second");
  p.number("phase", &phase, "rad", {-100, 100}, "The sine's argument at the start");
  p.number("fade_in", &fade_in, "s", {0, kLongestTime},
           "The time over which the amplitude grows smoothly from zero");
  declare_start(p, &start);
}

void Sine::prepare(const Vector& origin, RobotModel* /*model*/) {
  amplitude_ = spread_or_zero("amplitude", amplitude, origin);
  speed_ = kTurn * spread_or_zero("frequency", frequency, origin);
  phase_ = spread_or_zero("phase", phase, origin);
  origin_ = origin;
}

void Sine::sample(double time, Vector& value, Vector& rate, Vector& acceleration) const {
  rest_at(origin_, value, rate, acceleration);
  if (time < start) return;
  const Progress fade = minimum_jerk_progress(time - start, fade_in);
  for (Eigen::Index j = 0; j < value.size(); ++j) {
    const double angle = speed_[j] * (time - start) + phase_[j];
    const double wave = amplitude_[j] * std::sin(angle);
    const double slope = amplitude_[j] * speed_[j] * std::cos(angle);
    value[j] += fade.share * wave;
    rate[j] = fade.share * slope + fade.rate * wave;
    acceleration[j] =
        (fade.acceleration - fade.share * speed_[j] * speed_[j]) * wave + 2 * fade.rate * slope;
  }
}

void Chirp::declare(Parameters& p) {
  p.number("amplitude", &amplitude, "rad", kAnyValue, "Peak distance from where it begins");
  p.number("start_frequency", &start_frequency, "Hz", kFrequencies, "The first frequency");
  p.number("end_frequency", &end_frequency, "Hz", kFrequencies, "The last frequency");
  p.number("duration", &duration, "s", {kTickPeriod, kLongestTime},
           "The length of the sweep, after which it stays where it is");
  p.choice("sweep", &sweep, {"linear", "logarithmic"}, "How the frequency grows with time");
  declare_start(p, &start);
}

void Chirp::prepare(const Vector& origin, RobotModel* /*model*/) {
  const bool logarithmic = sweep == Sweep::logarithmic;
  if (logarithmic && std::min(start_frequency, end_frequency) <= 0) {
    throw InputError("a logarithmic sweep needs start_frequency and end_frequency above 0 Hz");
  }
  growth_ = logarithmic ? std::log(end_frequency / start_frequency) / duration : 0;
  amplitude_ = spread_or_zero("amplitude", amplitude, origin);
  origin_ = origin;
}

void Chirp::sample(double time, Vector& value, Vector& rate, Vector& acceleration) const {
  const double t = std::clamp(time - start, 0.0, duration);
  const double first = kTurn * start_frequency;
  double gain = kTurn * (end_frequency - start_frequency) / duration;  // rad/s2
  double speed = first + gain * t;
  double angle = (first + speed) * t / 2;
  if (growth_ != 0) {
    angle = first * std::expm1(growth_ * t) / growth_;
    speed = first + growth_ * angle;
    gain = growth_ * speed;
  }
  rest_at(origin_, value, rate, acceleration);
  value += std::sin(angle) * amplitude_;
  if (time < start || t == duration) return;
  rate = speed * std::cos(angle) * amplitude_;
  acceleration = (gain * std::cos(angle) - speed * speed * std::sin(angle)) * amplitude_;
}

}  // namespace drivetwin
