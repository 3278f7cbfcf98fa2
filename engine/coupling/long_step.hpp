#pragma once

#include <span>
#include <utility>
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

  LongStep(const mjModel& m, std::span<const int> joints);

  /// Takes new terms from `d`, which holds kinematics, velocities and the factorised inertia.
  /// `torque_scale` is what each joint's error of bias is measured against.
  void refresh(const mjModel& m, mjData& d, std::span<const int> dofs, const Attachment& tip,
               const Vector& torque_scale);
  /// After a jump of the terms, or a time without refreshes.
  void forget() { known_ = 0; }
  /// The most ticks for which the terms can be trusted.
  [[nodiscard]] double trusted_ticks() const { return trusted_ticks_; }
  void archive(Archive& a) { a(terms_, rates_, age_, known_, trusted_ticks_); }

  /// `torque` loses its bias on the way. `blocks` is passed in because it may be a constant.
  DRIVETWIN_INLINE void accelerate(int blocks, Lanes* torque, Lanes* acceleration) const {
    const Lanes age = age_;
    for (int k = 0; k < blocks; ++k) torque[k] -= term(k, age);
    int index = blocks;
    for (int k = 0; k < blocks; ++k) {
      const auto [first, end] = coupled_[k];
      Lanes sum;
      for (int j = first; j < end; ++j) sum += term(index++, age) * numbers(torque)[j];
      acceleration[k] = sum;
    }
  }

  /// Ends a tick. Returns how far the tip has moved in it.
  DRIVETWIN_INLINE Lanes advance(const Lanes* velocity) {
    const Lanes age = age_ + 0.5;
    Lanes tip_velocity;
    for (int j = 0; j < joints_; ++j)
      tip_velocity += term(first_tip_term_ + j, age) * numbers(velocity)[j];
    age_ += 1;
    return tip_velocity * kTickPeriod;
  }

 private:
  // The terms, in order: bias; for each block, the columns of the inverse inertia that are
  // coupled to it; and the tip's Jacobian.
  [[nodiscard]] int inverse_inertia(int block, int column) const {
    return first_inertia_term_[block] + column - coupled_[block].first;
  }
  [[nodiscard]] DRIVETWIN_INLINE Lanes term(int index, const Lanes& age) const {
    return terms_[index] + rates_[index] * age;
  }

  void evaluate(const mjModel& m, mjData& d, std::span<const int> dofs, const Attachment& tip);
  [[nodiscard]] double miss(const mjData& d, std::span<const int> dofs,
                            const Vector& torque_scale) const;

  int joints_;
  std::vector<std::pair<int, int>> coupled_;  // for each block, the joints of its kinematic trees
  std::vector<int> first_inertia_term_;
  int first_tip_term_ = 0;
  std::vector<int> place_in_tree_;  // of each joint
  int largest_tree_ = 0;
  std::vector<Lanes> terms_, rates_, fresh_;
  double age_ = 0;  // ticks
  int known_ = 0;   // refreshes in a row: a rate takes two
  double trusted_ticks_ = 1;
  std::vector<mjtNum> units_, scratch_;
};

}  // namespace drivetwin
