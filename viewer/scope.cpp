#include "drivetwin/viewer/scope.hpp"

#include <algorithm>
#include <utility>

namespace drivetwin::viewer {

void Scope::update(const Recording& recording, const Recording& detail, double now) {
  constexpr double kLongestWait = 1;  // s after a trigger, so that its detail is still there
  recording_ = &recording;
  detail_ = &detail;
  const double before = std::exchange(now_, now);
  if (held_ || now == before) return;
  const double width = window.max - window.min;
  const double left = std::max(now - width, recording.empty() ? now : recording.time(0));
  window = {left, left + width};
  if (now < before) trigger_time_.reset();
  if (armed_ && !trigger_time_) look_for_contact(before);
  if (trigger_time_ && now >= *trigger_time_ + std::min(0.75 * width, kLongestWait)) {
    const double shown = std::min(width, kLongestWait / 0.75);
    window = {*trigger_time_ - 0.25 * shown, *trigger_time_ + 0.75 * shown};
    hold();
  }
}

void Scope::look_for_contact(double since) {
  constexpr double kThreshold = 0.5;  // N
  const Recording& rows = detail_->empty() ? *recording_ : *detail_;
  const std::optional<int> force = rows.column("contact_force_norm");
  if (!force) return;
  for (std::size_t i = rows.row_at(since) + 1; i < rows.size() && rows.time(i) <= now_; ++i) {
    if (rows.row(i - 1)[*force] < kThreshold && rows.row(i)[*force] >= kThreshold) {
      trigger_time_ = rows.time(i);
      return;
    }
  }
}

void Scope::hold() {
  armed_ = false;
  held_ = Held{*recording_, *detail_};
}

void Scope::run() {
  held_.reset();
  armed_ = false;
  trigger_time_.reset();
}

void Scope::arm_trigger() {
  run();
  armed_ = true;
}

const Recording& Scope::source() const {
  const Recording& detail = held_ ? held_->detail : *detail_;
  if (!detail.empty() && detail.time(0) <= window.min) return detail;
  return held_ ? held_->recording : *recording_;
}

}  // namespace drivetwin::viewer
