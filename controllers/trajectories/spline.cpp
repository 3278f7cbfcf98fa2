#include "drivetwin/controllers/trajectories/spline.hpp"

#include <Eigen/LU>
#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

namespace drivetwin {
namespace {

using Eigen::Index;

/// The piece that holds `time`. Outside the knots there is none, and the outputs are filled in.
std::optional<Index> find_piece(const Spline& spline, double time, Vector& position,
                                Vector& velocity, Vector& acceleration) {
  const List& times = spline.times;
  if (time >= times.front() && time < times.back()) {
    return std::ranges::upper_bound(times, time) - times.begin() - 1;
  }
  position = spline.positions.col(time < times.front() ? 0 : spline.positions.cols() - 1);
  velocity.setZero();
  acceleration.setZero();
  return std::nullopt;
}

/// The slope of the parabola through each knot and its neighbours.
Matrix slopes(const List& times, const Matrix& values) {
  const Index last = values.cols() - 1;
  Matrix result = Matrix::Zero(values.rows(), values.cols());
  if (last == 0) return result;
  const auto chord = [&](Index k) -> Vector {
    return (values.col(k + 1) - values.col(k)) / (times[k + 1] - times[k]);
  };
  for (Index k = 1; k < last; ++k) {
    const double share = (times[k] - times[k - 1]) / (times[k + 1] - times[k - 1]);
    result.col(k) = (1 - share) * chord(k - 1) + share * chord(k);
  }
  result.col(0) = last == 1 ? chord(0) : Vector(2 * chord(0) - result.col(1));
  result.col(last) = last == 1 ? chord(0) : Vector(2 * chord(last - 1) - result.col(last - 1));
  return result;
}

}  // namespace

Progress minimum_jerk_progress(double time, double duration) {
  if (time >= duration) return {.share = 1};
  if (time <= 0) return {};
  const double s = time / duration;
  return {s * s * s * (10 + s * (6 * s - 15)), 30 * s * s * (1 - s) * (1 - s) / duration,
          60 * s * (1 - s) * (1 - 2 * s) / (duration * duration)};
}

Spline::Spline(List knot_times, Matrix knot_positions)
    : times(std::move(knot_times)),
      positions(std::move(knot_positions)),
      velocities(Matrix::Zero(positions.rows(), positions.cols())),
      accelerations(velocities) {}

// Jerk is least when it and its derivative are continuous. That is a block-tridiagonal system in
// the velocity and acceleration of each inner knot, solved here by elimination.
void Spline::minimise_jerk() {
  const Index last = positions.cols() - 1;
  std::vector<Eigen::Matrix2d> upper(last + 1, Eigen::Matrix2d::Zero());
  std::vector<Eigen::Matrix2Xd> rates(last + 1, Eigen::Matrix2Xd::Zero(2, positions.rows()));
  for (Index k = 1; k < last; ++k) {
    const double a = 1 / (times[k] - times[k - 1]);
    const double b = 1 / (times[k + 1] - times[k]);
    const Vector before = (positions.col(k) - positions.col(k - 1)) * a * a * a;
    const Vector after = (positions.col(k + 1) - positions.col(k)) * b * b * b;
    const Eigen::Matrix2d left{{56 * a * a * a, 8 * a * a}, {-8 * a * a, -a}};
    const Eigen::Matrix2d right{{56 * b * b * b, -8 * b * b}, {8 * b * b, -b}};
    const Eigen::Matrix2d middle{{64 * (a * a * a + b * b * b), 12 * (b * b - a * a)},
                                 {12 * (b * b - a * a), 3 * (a + b)}};
    rates[k].row(0) = 120 * (a * before + b * after);
    rates[k].row(1) = 20 * (after - before);
    const Eigen::Matrix2d inverse = (middle - left * upper[k - 1]).inverse();
    upper[k] = inverse * right;
    rates[k] = inverse * (rates[k] - left * rates[k - 1]);
  }
  for (Index k = last - 1; k > 0; --k) {
    rates[k] -= upper[k] * rates[k + 1];
    velocities.col(k) = rates[k].row(0);
    accelerations.col(k) = rates[k].row(1);
  }
}

void Spline::differentiate() {
  velocities = slopes(times, positions);
  accelerations = slopes(times, velocities);
}

void Spline::sample(double time, Vector& position, Vector& velocity, Vector& acceleration) const {
  const auto piece = find_piece(*this, time, position, velocity, acceleration);
  if (!piece) return;
  const Index k = *piece;
  const double h = times[k + 1] - times[k];
  const double s = (time - times[k]) / h;
  for (Index j = 0; j < position.size(); ++j) {
    const double c1 = velocities(j, k) * h;
    const double c2 = accelerations(j, k) * h * h / 2;
    // What the first three terms leave to be made up at the far end.
    const double p = positions(j, k + 1) - positions(j, k) - c1 - c2;
    const double v = velocities(j, k + 1) * h - c1 - 2 * c2;
    const double a = accelerations(j, k + 1) * h * h - 2 * c2;
    const double c3 = 10 * p - 4 * v + a / 2;
    const double c4 = -15 * p + 7 * v - a;
    const double c5 = 6 * p - 3 * v + a / 2;
    position[j] = positions(j, k) + s * (c1 + s * (c2 + s * (c3 + s * (c4 + s * c5))));
    velocity[j] = (c1 + s * (2 * c2 + s * (3 * c3 + s * (4 * c4 + s * 5 * c5)))) / h;
    acceleration[j] = (2 * c2 + s * (6 * c3 + s * (12 * c4 + s * 20 * c5))) / (h * h);
  }
}

void Spline::sample_linear(double time, Vector& position, Vector& velocity,
                           Vector& acceleration) const {
  const auto piece = find_piece(*this, time, position, velocity, acceleration);
  if (!piece) return;
  const Index k = *piece;
  velocity = (positions.col(k + 1) - positions.col(k)) / (times[k + 1] - times[k]);
  position = positions.col(k) + (time - times[k]) * velocity;
  acceleration.setZero();
}

}  // namespace drivetwin
