#include "drivetwin/engine/coupling/long_step.hpp"

#include <algorithm>
#include <cmath>

namespace drivetwin {
namespace {

// The misses that are allowed at the end of a step.
constexpr double kBiasTolerance = 1e-5;     // of the joint's torque limit
constexpr double kInertiaTolerance = 1e-4;  // of the inverse inertia's diagonal
constexpr double kTipTolerance = 2e-7;      // m

}  // namespace

LongStep::LongStep(const mjModel& m, std::span<const int> joints)
    : joints_(static_cast<int>(joints.size())) {
  const auto tree = [&](int joint) { return m.body_treeid[m.jnt_bodyid[joint]]; };
  // A tree's joints are consecutive, and trees do not move each other.
  const auto joints_of_tree = [&](int j) {
    const auto same = std::ranges::equal_range(joints, tree(joints[j]), {}, tree);
    return std::pair<int, int>(same.begin() - joints.begin(), same.end() - joints.begin());
  };
  int terms = (joints_ + kLanes - 1) / kLanes;
  for (int j = 0; j < joints_; ++j) {
    place_in_tree_.push_back(j - joints_of_tree(j).first);
    largest_tree_ = std::max(largest_tree_, place_in_tree_.back() + 1);
    if (j % kLanes != 0) continue;
    coupled_.emplace_back(joints_of_tree(j).first,
                          joints_of_tree(std::min(j + kLanes, joints_) - 1).second);
    first_inertia_term_.push_back(terms);
    terms += coupled_.back().second - coupled_.back().first;
  }
  first_tip_term_ = terms;
  terms_ = rates_ = fresh_ = std::vector<Lanes>(terms + joints_);
  // One solve gives a column of every tree's inverse inertia.
  units_.resize(largest_tree_ * m.nv);
  scratch_.resize(std::max(largest_tree_, 3) * m.nv);
  for (int j = 0; j < joints_; ++j) units_[place_in_tree_[j] * m.nv + m.jnt_dofadr[joints[j]]] = 1;
}

void LongStep::evaluate(const mjModel& m, mjData& d, std::span<const int> dofs,
                        const Attachment& tip) {
  mj_rne(&m, &d, 0, d.qfrc_bias);
  if (m.ngravcomp > 0) mj_passive(&m, &d);
  for (int j = 0; j < joints_; ++j) {
    const double lift = m.ngravcomp > 0 ? d.qfrc_gravcomp[dofs[j]] : 0;
    fresh_[j / kLanes][j % kLanes] = d.qfrc_bias[dofs[j]] - lift;
  }
  mj_solveM(&m, &d, scratch_.data(), units_.data(), largest_tree_);
  for (int i = 0; i < joints_; ++i) {
    const int first = i - place_in_tree_[i];
    for (int j = first; j < joints_ && j - place_in_tree_[j] == first; ++j) {
      fresh_[inverse_inertia(i / kLanes, j)][i % kLanes] =
          scratch_[place_in_tree_[j] * m.nv + dofs[i]];
    }
  }
  mj_jac(&m, &d, scratch_.data(), nullptr, tip.position(d).data(), tip.body);
  for (int j = 0; j < joints_; ++j) {
    const mjtNum* column = &scratch_[dofs[j]];
    fresh_[first_tip_term_ + j] = {column[0], column[m.nv], column[2 * m.nv]};
  }
}

/// The worst miss of the carried-on terms, in units of its tolerance.
double LongStep::miss(const mjData& d, std::span<const int> dofs,
                      const Vector& torque_scale) const {
  double worst = 0;
  Lanes tip_velocity;
  for (int j = 0; j < joints_; ++j) {
    const int lane = j % kLanes;
    const auto off = [&](int index) { return fresh_[index] - term(index, age_); };
    const int diagonal = inverse_inertia(j / kLanes, j);
    worst =
        std::max({worst, std::abs(off(j / kLanes)[lane]) / (kBiasTolerance * torque_scale[j]),
                  std::abs(off(diagonal)[lane]) / (kInertiaTolerance * fresh_[diagonal][lane])});
    tip_velocity += off(first_tip_term_ + j) * d.qvel[dofs[j]];
  }
  return std::max(worst, sum(abs(tip_velocity)) * age_ * kTickPeriod / 2 / kTipTolerance);
}

void LongStep::refresh(const mjModel& m, mjData& d, std::span<const int> dofs,
                       const Attachment& tip, const Vector& torque_scale) {
  evaluate(m, d, dofs, tip);
  if (known_ == 0) {
    std::ranges::fill(rates_, Lanes());
    trusted_ticks_ = 1;
    known_ = 1;
  } else if (age_ > 0) {
    // The miss grows with the square of the length. A step is at most four times the span that
    // its rates come from.
    const double growth = known_ < 2 ? 4 : 1 / std::sqrt(miss(d, dofs, torque_scale) + 1e-9);
    trusted_ticks_ = std::max(age_ * std::min(growth, 4.0), 1.0);
    const double per_tick = 1 / age_;
    for (std::size_t i = 0; i < terms_.size(); ++i) rates_[i] = (fresh_[i] - terms_[i]) * per_tick;
    known_ = 2;
  }
  terms_.swap(fresh_);
  age_ = 0;
}

}  // namespace drivetwin
