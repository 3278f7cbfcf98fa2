#pragma once

#include <cmath>

#include "drivetwin/core/linear_algebra.hpp"

namespace drivetwin {

/// The share of the way to its input that a first-order low-pass goes in one period.
inline double smoothing(double bandwidth, double period) {
  return -std::expm1(-bandwidth * period);
}

/// Sizes running state, and keeps it if it has that size already.
template <class... Vectors>
void keep_sized(Eigen::Index size, Vectors&... vectors) {
  ((vectors.size() == size ? void() : void(vectors.setZero(size))), ...);
}

}  // namespace drivetwin
