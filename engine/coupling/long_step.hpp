#pragma once

#include <span>
#include <vector>

#include "drivetwin/core/archive.hpp"
#include "drivetwin/core/attachment.hpp"
#include "drivetwin/core/clock.hpp"
#include "drivetwin/engine/drive/lanes.hpp"

namespace drivetwin {

/// The links' equation of motion over many ticks, M(q) a = torque - bias(q, v). MuJoCo gives its
/// terms at the start of the step, and each is carried on at the rate it had over the last one.
/// How far that guess missed sets the length of the next step.
class LongStep {
 public:
  static constexpr Tick kLongest = 80;

  LongStep(int joints, int model_dofs);

  /// Takes new terms from `d`, which holds kinematics, velocities and the factorised inertia.
  /// `torque_scale` is what each joint's error of bias is measured against.
  void refresh(const mjModel& m, mjData& d, std::span<const int> dofs, const Attachment& tip,
               const Vector& torque_scale);
  /// After a jump of the terms, or a time without refreshes.
  void forget() { known_ = 0; }
  /// The most ticks for which the terms can be trusted.
  [[nodiscard]] double trusted_ticks() const { return trusted_ticks_; }
  void archive(Archive& a) { a(terms_, rates_, age_, known_, trusted_ticks_); }

  /// `torque` loses its bias on the way.
  DRIVETWIN_INLINE void accelerate(Lanes* torque, Lanes* acceleration) const {
    for (int k = 0; k < blocks_; ++k) torque[k] -= term(k, age_);
    for (int k = 0; k < blocks_; ++k) {
      Lanes sum;
      for (int j = 0; j < joints_; ++j) {
        sum += term(inverse_inertia(k, j), age_) * torque[j / kLanes][j % kLanes];
      }
      acceleration[k] = sum;
    }
  }

  /// Ends a tick. Returns how far the tip has moved in it.
  DRIVETWIN_INLINE Lanes advance(const Lanes* velocity) {
    Lanes tip_velocity;
    for (int j = 0; j < joints_; ++j) {
      tip_velocity += term(tip_jacobian(j), age_ + 0.5) * velocity[j / kLanes][j % kLanes];
    }
    age_ += 1;
    return tip_velocity * kTickPeriod;
  }

 private:
  // The terms, in order: bias, the inverse inertia by rows of blocks, and the tip's Jacobian.
  [[nodiscard]] DRIVETWIN_INLINE int inverse_inertia(int block, int column) const {
    return blocks_ + block * joints_ + column;
  }
  [[nodiscard]] DRIVETWIN_INLINE int tip_jacobian(int column) const {
    return inverse_inertia(blocks_, column);
  }
  [[nodiscard]] DRIVETWIN_INLINE Lanes term(int index, double age) const {
    return terms_[index] + rates_[index] * age;
  }

  void evaluate(const mjModel& m, mjData& d, std::span<const int> dofs, const Attachment& tip);
  [[nodiscard]] double miss(const mjData& d, std::span<const int> dofs,
                            const Vector& torque_scale) const;

  int joints_;
  int blocks_;
  std::vector<Lanes> terms_, rates_, fresh_;
  double age_ = 0;  // ticks
  int known_ = 0;   // refreshes in a row: a rate takes two
  double trusted_ticks_ = 1;
  std::vector<mjtNum> units_, scratch_;
};

}  // namespace drivetwin
