#include "drivetwin/controllers/parts/backlash_compensation.hpp"

#include <cmath>

#include "drivetwin/controllers/parts/filters.hpp"

namespace drivetwin {

void BacklashCompensation::declare(Parameters& p) {
  p.flag("enabled", &enabled, "Take up the gear's play, by gravity load or direction of motion");
  p.number("play", &play, "rad", {0, 1}, "The total play; the believed gear's if unset");
  p.number("bandwidth", &bandwidth, "rad/s", kBandwidths, "How fast the play is crossed");
}

void BacklashCompensation::prepare(RobotModel& model, double period) {
  const int count = model.joint_count();
  if (!enabled) started_ = false;
  keep_sized(count, half_play_, least_load_, home_flank_, flank_, shift_);
  const Vector& start_load = model.gravity(model.start_position());
  for (int j = 0; j < count; ++j) {
    half_play_[j] = model.drive(j).gear.backlash;
    least_load_[j] = 1e-3 * model.drive(j).limits.torque;
    const bool loaded = std::abs(start_load[j]) > least_load_[j];
    home_flank_[j] = loaded ? std::copysign(1.0, start_load[j]) : 0;
  }
  half_play_ = spread("backlash.play", play, half_play_) / 2;
  smoothing_ = smoothing(bandwidth, period);
}

void BacklashCompensation::apply(Measurement& m) {
  if (!started_) {
    flank_ = home_flank_;
    shift_.setZero();
    started_ = true;
  }
  const Vector& load = m.model->gravity(m.measured_position);
  for (int j = 0; j < shift_.size(); ++j) {
    const double lead = std::abs(load[j]) > least_load_[j] ? load[j] : m.target_velocity[j];
    if (lead != 0) flank_[j] = std::copysign(1.0, lead);
    const double change = smoothing_ * ((flank_[j] - home_flank_[j]) * half_play_[j] - shift_[j]);
    shift_[j] += change;
    m.target_position[j] += shift_[j];
    m.target_velocity[j] += change / m.period;
  }
}

}  // namespace drivetwin
