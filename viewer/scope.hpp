#pragma once

#include <optional>

#include "drivetwin/viewer/recording.hpp"

namespace drivetwin::viewer {

/// An oscilloscope's time base: it follows the clock, or holds a copy of what it showed.
class Scope {
 public:
  /// Call once a frame. The recordings must last until the next call. `detail` may be empty.
  void update(const Recording& recording, const Recording& detail, double now);
  void hold();
  void run();
  /// Holds once the robot has next touched something, with that moment a quarter in from the left.
  void arm_trigger();

  [[nodiscard]] bool is_held() const { return held_.has_value(); }
  [[nodiscard]] bool is_armed() const { return armed_; }
  [[nodiscard]] std::optional<double> trigger_time() const { return trigger_time_; }
  /// The finest recording that covers the window.
  [[nodiscard]] const Recording& source() const;

  Range window{0, 5};  // s

 private:
  struct Held {
    Recording recording;
    Recording detail;
  };

  void look_for_contact(double since);

  const Recording* recording_ = nullptr;
  const Recording* detail_ = nullptr;
  std::optional<Held> held_;
  bool armed_ = false;
  std::optional<double> trigger_time_;
  double now_ = -1;
};

}  // namespace drivetwin::viewer
