// Centre-aligned PWM with exact edge times. Ticks fall on the carrier's peaks and troughs.

#include <algorithm>
#include <array>

#include "drivetwin/engine/drive/electrical.hpp"

namespace drivetwin {
namespace {

/// Follows one lane through a tick. The arithmetic is on all lanes, to share the motor's equations.
class EdgeWalk {
 public:
  EdgeWalk(const Block& block, int lane)
      : b_(block), lane_(lane), lowest_(block.now.current_q[lane]), highest_(lowest_) {
    sums_.current = {block.now.current_d, block.now.current_q};
  }

  /// In a rising half the legs go from low to high, and in a falling half back again.
  void half_period(double length, bool rising) {
    const double start = time_;
    const double dead_time = b_.inverter.dead_time_share[lane_] * 2 * length;
    const Phases& duties = b_.inverter.duty;
    const std::array<double, 3> duty{duties.a[lane_], duties.b[lane_], duties.c[lane_]};
    std::array<double, 3> edge{};
    std::array<bool, 3> delayed{};
    for (int leg = 0; leg < 3; ++leg) {
      edge[leg] = start + length * std::clamp(rising ? 1 - duty[leg] : duty[leg], 0.0, 1.0);
      delayed[leg] = duty[leg] <= 0 || duty[leg] >= 1;  // it does not switch at all
      level_[leg] = rising ? 0 : 1;
    }
    const double end = start + length;
    while (true) {
      const auto leg = std::ranges::min_element(edge) - edge.begin();
      if (!(edge[leg] < end)) break;
      hold_until(edge[leg]);
      // While both switches are open, a diode holds the leg against its current.
      if (!delayed[leg] && (leg_current(leg) > 0) == rising) {
        delayed[leg] = true;
        edge[leg] += dead_time;
      } else {
        level_[leg] = rising ? 1 : 0;
        edge[leg] = end;
      }
    }
    hold_until(end);
  }

  void write(ElectricalStep& step, Lanes& ripple) const {
    const auto copy = [this](Dq& to, const Dq& from) {
      to.d[lane_] = from.d[lane_];
      to.q[lane_] = from.q[lane_];
    };
    copy(step.current, sums_.current);
    copy(step.mean_current, sums_.mean_current);
    copy(step.voltage, sums_.voltage);
    step.current_squared[lane_] = sums_.current_squared[lane_];
    step.power[lane_] = sums_.power[lane_];
    ripple[lane_] = highest_ - lowest_;
  }

 private:
  [[nodiscard]] double leg_current(std::ptrdiff_t leg) const {
    const Lanes turned = b_.now.rotor_velocity * b_.motor.commutation * time_;
    const Phases legs = leg_currents(b_, sums_.current, advanced(b_.motor.rotation, turned));
    return std::array{legs.a[lane_], legs.b[lane_], legs.c[lane_]}[leg];
  }

  void hold_until(double end) {
    const double length = end - time_;
    if (length < 1e-15) return;
    const Dq voltage = winding_voltage(b_, {level_[0], level_[1], level_[2]}, time_ + length / 2);
    const Dq mean = mean_current(b_, sums_.current, voltage, 1 / length);
    const double weight = length * kTickRate;
    sums_.current = {mean.d + mean.d - sums_.current.d, mean.q + mean.q - sums_.current.q};
    sums_.mean_current.d += weight * mean.d;
    sums_.mean_current.q += weight * mean.q;
    sums_.voltage.d += weight * voltage.d;
    sums_.voltage.q += weight * voltage.q;
    sums_.current_squared += weight * dot(mean, mean);
    sums_.power += weight * dot(voltage, mean);
    lowest_ = std::min(lowest_, sums_.current.q[lane_]);
    highest_ = std::max(highest_, sums_.current.q[lane_]);
    time_ = end;
  }

  const Block& b_;
  int lane_;
  double lowest_;
  double highest_;
  double time_ = 0;
  std::array<double, 3> level_{};
  ElectricalStep sums_;
};

/// Dead time and resistance skew the ripple, so its mean is not midway between the tick's ends.
Lanes ripple_torque(const Block& b, const ElectricalStep& step) {
  const Dq midway{0.5 * (b.now.current_d + step.current.d),
                  0.5 * (b.now.current_q + step.current.q)};
  return air_gap_torque(b.motor, step.mean_current) - air_gap_torque(b.motor, midway);
}

}  // namespace

void switch_edges(Block& b, Tick tick, ElectricalStep& step) {
  b.slow.current_ripple = b.motor.ripple_torque = 0.0;
  for (int lane = 0; lane < kLanes; ++lane) {
    const auto halves = static_cast<Tick>(b.inverter.half_periods[lane]);
    if (halves == 0 || b.inverter.off[lane]) continue;
    EdgeWalk walk(b, lane);
    for (Tick half = tick * halves; half < (tick + 1) * halves; ++half) {
      walk.half_period(kTickPeriod / static_cast<double>(halves), half % 2 == 0);
    }
    walk.write(step, b.slow.current_ripple);
    b.motor.ripple_torque[lane] = ripple_torque(b, step)[lane];
  }
  b.slow_peak.current_ripple = max(b.slow_peak.current_ripple, b.slow.current_ripple);
}

}  // namespace drivetwin
