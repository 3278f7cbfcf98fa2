#include "drivetwin/engine/drive/calibration.hpp"

#include <algorithm>
#include <cmath>

#include "drivetwin/engine/drive/slow_loop.hpp"

namespace drivetwin {
namespace {

constexpr double kSpeed = 2;        // electrical turns a second
constexpr double kSweepTime = 1.5;  // s each way
constexpr double kLeadIn = 0.5;     // s of each sweep in which the rotor settles
constexpr double kSpeedRamp = 0.1;  // s

/// How far the rotor trails the field to carry what the torque sensor reads. Electrical turns
double load_angle(const Block& b, int lane) {
  const double pull_out = b.slow.current_d_ref[lane] / b.firmware.amps_per_torque[lane];
  return std::asin(std::clamp(b.slow.measured_torque[lane] / pull_out, -1.0, 1.0)) / kTurn;
}

}  // namespace

void Calibration::begin(Block& b, int lane, double inertia) {
  *this = {};
  FirmwareLanes& f = b.firmware;
  f.calibrating.set(lane, true);
  f.forced_angle[lane] = f.reading[lane] * b.motor.commutation[lane] + f.zero_correction[lane];
  b.protection.state.raw[lane] |= bit(Status::calibrating);

  Mask here;
  here.set(lane, true);
  hold_torque(b, here, 0.0);
  const double current = f.current_limit[lane] / 2;
  b.command.has_current_d.set(lane, true);
  b.command.current_d[lane] = current;
  // The field is a spring on the rotor; the joint law supplies the damper that it lacks.
  const double poles_at_joint = b.motor.pole_pairs[lane] / b.gear.inverse_ratio[lane];
  const double stiffness = 1.5 * f.flux[lane] * current * poles_at_joint * poles_at_joint;
  const double rotor = b.rotor.inertia[lane] / std::pow(b.gear.inverse_ratio[lane], 2);
  constexpr double kFastestDamper = 500;  // rad/s on the bare rotor, well within the inner loops
  b.command.damping[lane] =
      std::min(2 * std::sqrt(stiffness * inertia),
               kFastestDamper * (poles_at_joint > b.motor.pole_pairs[lane] ? rotor : inertia));
  b.command.velocity[lane] = 0;
}

void Calibration::step(Block& b, int lane) {
  FirmwareLanes& f = b.firmware;
  elapsed_ += kSlowPeriod;
  const bool back = elapsed_ > kSweepTime;
  const double into_sweep = elapsed_ - (back ? kSweepTime : 0);
  const double ramp = std::min(into_sweep / kSpeedRamp, 1.0);
  const double speed = kSpeed * (back ? 1 - 2 * ramp : ramp);
  f.forced_speed[lane] = speed * kTickPeriod;
  b.command.velocity[lane] = speed * kTurn * b.gear.inverse_ratio[lane] / b.motor.pole_pairs[lane];

  if (into_sweep > kLeadIn) {
    const double error =
        f.forced_angle[lane] - load_angle(b, lane) - f.reading[lane] * b.motor.commutation[lane];
    cos_sum_ += std::cos(kTurn * error);
    sin_sum_ += std::sin(kTurn * error);
  }
  const bool cut_short =
      (b.protection.state.raw[lane] & (kTrips | bit(Status::emergency_stop))) != 0;
  if (elapsed_ < 2 * kSweepTime && !cut_short) return;

  if (!cut_short) f.zero_correction[lane] = std::atan2(sin_sum_, cos_sum_) / kTurn;
  f.calibrating.set(lane, false);
  f.forced_speed[lane] = b.command.damping[lane] = 0;
  b.command.has_current_d.set(lane, false);
  b.protection.state.raw[lane] &= ~std::int64_t{bit(Status::calibrating)};
}

}  // namespace drivetwin
