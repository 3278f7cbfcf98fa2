#include "drivetwin/controllers/parts/motor_fit.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "drivetwin/controllers/parts/filters.hpp"
#include "drivetwin/core/status.hpp"

namespace drivetwin {
namespace {

constexpr double kPriorVariance = 0.1;  // of each scale
/// Currents are read a little after their voltages act. Below this, that no longer biases L.
constexpr double kBandwidth = 100;  // rad/s

}  // namespace

void MotorFit::prepare(const Drive& believed, double period, double memory) {
  // Scales learnt against another belief mean nothing now.
  const bool stale = scales_.isZero() || believed.motor != motor_;
  motor_ = believed.motor;
  ratio_ = believed.gear.ratio;
  dead_voltage_ = 4 / std::numbers::pi * believed.inverter.dead_time *
                  believed.inverter.switching_rate * believed.supply.voltage;
  least_emf_ = 0.01 * believed.supply.voltage;
  forgetting_ = std::min(period / memory, 0.1);
  smoothing_ = smoothing(kBandwidth, period);
  if (stale) reset();
}

void MotorFit::reset() {
  scales_ << 1, 1, 1, 1, 0, 0;
  covariance_ = kPriorVariance * Covariance::Identity();
  d_axis_ = q_axis_ = {};
  started_ = excited_ = false;
}

double MotorFit::torque_scale(double current_d) const {
  const double believed =
      motor_.flux_linkage + (motor_.inductance_d - motor_.inductance_q) * current_d;
  const double estimated = flux_linkage() + (inductance_d() - inductance_q()) * current_d;
  return std::clamp(estimated / believed, 0.5, 2.0);
}

void MotorFit::Equation::follow(const Scales& new_regressor, double new_voltage, double share) {
  regressor += share * (new_regressor - regressor);
  voltage += share * (new_voltage - voltage);
}

void MotorFit::learn(const Equation& equation) {
  const auto& [regressor, voltage] = equation;
  const double noise = least_emf_ / 5;
  const Scales spread = covariance_ * regressor;
  const double weight = 1 / (noise * noise + regressor.dot(spread));
  scales_ += weight * (voltage - regressor.dot(scales_)) * spread;
  covariance_ -= weight * (spread * spread.transpose());
}

// Towards the prior, not without bound: what the motion does not excite cannot wind up.
void MotorFit::forget() {
  const Covariance square = covariance_ * covariance_;
  covariance_ += forgetting_ * (covariance_ - square / kPriorVariance);
}

void MotorFit::update(const Measurement& m, int joint) {
  const Sample now{m.measured_position[joint], m.measured_current_d[joint],
                   m.measured_current_q[joint]};
  const Sample before = std::exchange(last_, now);
  const double speed = motor_.pole_pairs * ratio_ * (now.position - before.position) / m.period;
  const bool running = std::exchange(started_, true) && m.status[joint] < bit(Status::calibrating);
  excited_ = running && std::abs(speed) * motor_.flux_linkage > least_emf_;
  if (!running) return;

  const double d = m.mean_current_d[joint];
  const double q = m.mean_current_q[joint];
  const double dead = dead_voltage_ * Sample{0, d, q}.per_amp();
  const double early = dead_voltage_ * 1e-3 / m.period;
  const double turn_d = now.current_d * now.per_amp() - before.current_d * before.per_amp();
  const double turn_q = now.current_q * now.per_amp() - before.current_q * before.per_amp();
  const double ld = motor_.inductance_d;
  const double lq = motor_.inductance_q;
  const double r = motor_.resistance;
  const double rate_d = (now.current_d - before.current_d) / m.period;
  const double rate_q = (now.current_q - before.current_q) / m.period;
  d_axis_.follow({ld * rate_d, -speed * lq * q, 0, r * d, dead * d, early * turn_d},
                 m.mean_voltage_d[joint], smoothing_);
  q_axis_.follow(
      {speed * ld * d, lq * rate_q, speed * motor_.flux_linkage, r * q, dead * q, early * turn_q},
      m.mean_voltage_q[joint], smoothing_);
  if (!excited_) return;
  forget();
  if (motor_.kind == Drive::Motor::Kind::pmsm) learn(d_axis_);
  learn(q_axis_);
}

}  // namespace drivetwin
