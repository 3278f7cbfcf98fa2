#include "drivetwin/viewer/pull.hpp"

#include <mujoco/mujoco.h>

#include <algorithm>
#include <cmath>

namespace drivetwin::viewer {

void Pull::add(const Sample& sample) {
  constexpr std::size_t kMostSamples = 2000;
  if (samples_.size() == kMostSamples) samples_.pop_front();
  samples_.push_back(sample);
}

Vector3 Pull::direction() const {
  double peak = 0;
  for (const Sample& sample : samples_) peak = std::max(peak, sample.force.norm());
  // Faint forces are left out, so that the first firm pull decides which way is positive.
  Vector3 sum = Vector3::Zero();
  for (const Sample& sample : samples_) {
    const double size = sample.force.norm();
    if (size >= 0.3 * peak) sum += (sum.dot(sample.force) < 0 ? -size : size) * sample.force;
  }
  return sum.normalized();
}

Curve Pull::curve() const {
  const Vector3 along = direction();
  Curve curve;
  for (const Sample& sample : samples_) {
    curve.x.push_back(along.dot(sample.deflection));
    curve.y.push_back(along.dot(sample.force));
  }
  return curve;
}

std::optional<double> Pull::fitted_stiffness() const {
  constexpr std::size_t kFewestSamples = 30;
  constexpr double kLeastDeflection = 1e-6;  // m rms
  constexpr double kMostOffLine = 0.15;      // of the squared force
  if (samples_.size() < kFewestSamples) return std::nullopt;
  const auto [x, force] = curve();
  double off_line = 0;
  double total = 0;
  for (std::size_t i = 0; i < force.size(); ++i) {
    total += samples_[i].force.squaredNorm();
    off_line += samples_[i].force.squaredNorm() - force[i] * force[i];
  }
  if (off_line > kMostOffLine * total) return std::nullopt;

  Eigen::Matrix4d normal = Eigen::Matrix4d::Zero();
  Eigen::Vector4d moments = Eigen::Vector4d::Zero();
  for (std::size_t i = 1; i + 1 < x.size(); ++i) {
    const Eigen::Vector4d terms(x[i], x[i + 1] - x[i - 1], x[i + 1] - 2 * x[i] + x[i - 1], 1);
    normal += terms * terms.transpose();
    moments += terms * force[i];
  }
  const double spread = normal(0, 0) / normal(3, 3) - std::pow(normal(0, 3) / normal(3, 3), 2);
  if (!(spread > kLeastDeflection * kLeastDeflection)) return std::nullopt;

  normal.diagonal() *= 1 + 1e-9;  // a steady speed cannot be told from an offset
  normal(2, 2) *= 1.01;           // nor, in a pure sine, mass from spring: prefer the spring
  mju_cholFactor(normal.data(), 4, 1e-30);
  Eigen::Vector4d fit;
  mju_cholSolve(fit.data(), normal.data(), moments.data(), 4);
  return fit[0] > 0 ? std::optional(fit[0]) : std::nullopt;
}

std::optional<double> Pull::demanded_stiffness() const {
  const Vector3 along = direction();
  double sum = 0;
  for (const Sample& sample : samples_) {
    if (!sample.demanded_compliance) return std::nullopt;
    sum += along.dot(*sample.demanded_compliance * along);
  }
  return sum > 0 ? std::optional(static_cast<double>(samples_.size()) / sum) : std::nullopt;
}

}  // namespace drivetwin::viewer
