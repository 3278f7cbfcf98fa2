#pragma once

#include <algorithm>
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

/// Guards the `update` of a part that users call themselves.
inline void require_prepared(const Vector& state, const Vector& measured) {
  if (state.size() == measured.size()) return;
  throw InputError("update got {} joints, but prepare was called for {}", measured.size(),
                   state.size());
}

/// Paces work on what changes only as fast as the pose does, such as the inertia matrix.
class SlowClock {
 public:
  SlowClock() = default;
  SlowClock(double interval, double period)
      : calls_(std::max(1, static_cast<int>(std::lround(interval / period)))) {}

  /// True at the first call, and then once an interval.
  bool due() {
    if (--left_ > 0) return false;
    left_ = calls_;
    return true;
  }
  void restart() { left_ = 0; }

 private:
  int calls_ = 1;
  int left_ = 0;
};

}  // namespace drivetwin
