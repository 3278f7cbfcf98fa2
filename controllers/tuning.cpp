#include "drivetwin/controllers/tuning.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <complex>

#include "drivetwin/core/clock.hpp"

namespace drivetwin {
namespace {

using Complex = std::complex<double>;

constexpr double kSoftBandwidth = 6;      // rad/s
constexpr double kFirmBandwidth = 20;     // rad/s
constexpr double kPreciseBandwidth = 50;  // rad/s
constexpr double kPwmDelay = 1.5 * kTickPeriod;

double current_bandwidth(const Drive& drive) {
  const auto& loop = drive.current_loop;
  return std::max(loop.kp ? *loop.kp / drive.motor.inductance_q : loop.bandwidth, 1.0);
}

int velocity_filter_order(const Drive& drive) {
  return drive.firmware.velocity_estimator == Drive::Firmware::VelocityEstimator::pll ? 2 : 1;
}

/// From the drive's torque demand to its own velocity estimate, at `speed` rad/s.
Complex velocity_response(const Drive& drive, double link_inertia, double gear_stiffness,
                          double speed) {
  const Complex s(0, speed);
  // No damping is stable around a gear that has none at all, so credit it with a trace.
  const double trace =
      0.01 * std::sqrt(gear_stiffness * std::min(link_inertia, drive.reflected_inertia()));
  const Complex gear = gear_stiffness / s + std::max(drive.gear.damping, trace);
  const Complex link = link_inertia * s + drive.link.damping;
  const Complex load =
      drive.reflected_inertia() * s + drive.friction.viscous + gear * link / (gear + link);
  const Complex filter = 1.0 + s / drive.firmware.velocity_bandwidth;
  const Complex lags = (1.0 + s / current_bandwidth(drive)) *
                       (velocity_filter_order(drive) == 2 ? filter * filter : filter);
  return std::polar(1.0, -speed * (kPwmDelay + drive.motor_encoder.delay)) / (load * lags);
}

/// The damping that keeps the Nyquist curve of the drive's velocity loop to the right of -1/2,
/// wherever its phase is within 60 degrees of -180.
double damping_limit(const Drive& drive, double link_inertia, double gear_stiffness,
                     const auto& filter) {
  double worst = 1e-12;
  const auto visit = [&](double speed) {
    const Complex loop =
        filter(speed) * velocity_response(drive, link_inertia, gear_stiffness, speed);
    if (4 * loop.real() * loop.real() > std::norm(loop)) worst = std::max(worst, -loop.real());
  };
  constexpr int kPoints = 40;
  const double resonance =
      std::sqrt(gear_stiffness * (1 / link_inertia + 1 / drive.reflected_inertia()));
  double speed = 10;
  double offset = 0.3;
  for (int k = 0; k < kPoints; ++k, speed *= 1.22, offset *= 0.8) {
    visit(speed);
    // A lightly damped peak would slip between those points.
    visit(resonance * (1 + offset));
    visit(resonance * (1 - offset));
  }
  return 0.5 / worst;
}

/// The spring of that bandwidth, or a stiffer one if friction would leave more error than that.
double spring_for(const JointTuning& joint, double bandwidth, double friction_error) {
  const double wanted =
      std::max(joint.inertia * bandwidth * bandwidth, joint.dry_friction / friction_error);
  return std::min(wanted, joint.max_stiffness());
}

}  // namespace

double JointTuning::antiresonance() const {
  return std::sqrt(gear_stiffness / std::max(inertia - rotor_inertia, 1e-12));
}

double JointTuning::resonance() const {
  return antiresonance() * std::sqrt(inertia / rotor_inertia);
}

double JointTuning::max_stiffness() const {
  // A damping ratio of 0.35; a spring's lag is negative damping; and a rotor that is held much
  // harder than the gear holds the link no longer moves enough to damp it.
  return std::min({2 * max_damping * max_damping / inertia, max_damping / (10 * torque_lag),
                   inertia / (25 * (torque_lag + velocity_lag) * (torque_lag + velocity_lag)),
                   0.4 * inertia * antiresonance() * antiresonance(), 0.5 * gear_stiffness});
}

double JointTuning::soft_stiffness() const {
  return std::min(inertia * kSoftBandwidth * kSoftBandwidth, max_stiffness() / 4);
}

double JointTuning::firm_stiffness() const { return spring_for(*this, kFirmBandwidth, 5e-3); }

double JointTuning::precise_stiffness() const { return spring_for(*this, kPreciseBandwidth, 2e-3); }

double JointTuning::damping_for(double stiffness, double ratio) const {
  return std::min(2 * ratio * std::sqrt(stiffness * inertia), max_damping);
}

Tuning tune(RobotModel& model, const TorqueFilter& filter) {
  const int count = model.joint_count();
  const Matrix inertia = model.inertia(model.start_position());
  const Matrix mobility = inertia.llt().solve(Matrix::Identity(count, count));
  const Vector load = model.gravity(model.start_position());
  Tuning tuning(count);
  for (int j = 0; j < count; ++j) {
    const Drive& drive = model.drive(j);
    JointTuning& joint = tuning[j];
    joint.inertia = inertia(j, j);
    joint.rotor_inertia = drive.reflected_inertia();
    joint.gear_stiffness = drive.gear.stiffness_at(load[j]);
    joint.dry_friction = drive.friction.coulomb + drive.friction.load_driving * std::abs(load[j]);
    joint.velocity_lag = velocity_filter_order(drive) / drive.firmware.velocity_bandwidth +
                         drive.motor_encoder.delay;
    joint.torque_lag = 1 / current_bandwidth(drive) + kPwmDelay;
    // The link is lightest while the other joints give way, and heaviest while they hold.
    const auto limit_at = [&](double total) {
      return damping_limit(drive, std::max(total - joint.rotor_inertia, 1e-12),
                           joint.gear_stiffness,
                           [&](double speed) { return filter ? filter(j, speed) : 1.0; });
    };
    joint.max_damping = std::min(limit_at(joint.inertia), limit_at(1 / mobility(j, j)));
  }
  return tuning;
}

void Response::declare(Parameters& p) {
  p.number("bandwidth", &bandwidth, "rad/s", kBandwidths,
           "Natural frequency in the start pose; sets the gains that are unset");
  p.number("damping_ratio", &damping_ratio, "", {0, 100},
           "Sets the damping where that is unset; 1 is critical");
}

Vector Response::stiffness(const Tuning& tuning, const Vector& fallback) const {
  if (bandwidth.empty()) return fallback;
  return spread("bandwidth", bandwidth, fallback)
      .cwiseAbs2()
      .cwiseProduct(each_joint(tuning, &JointTuning::inertia));
}

Vector Response::damping(const Tuning& tuning, const Vector& stiffness) const {
  Vector values(stiffness.size());
  for (Eigen::Index j = 0; j < values.size(); ++j) {
    values[j] = tuning[j].damping_for(stiffness[j], damping_ratio);
  }
  return values;
}

}  // namespace drivetwin
