#pragma once

#include <deque>

#include "drivetwin/experiments/experiment.hpp"
#include "drivetwin/viewer/frame.hpp"
#include "drivetwin/viewer/recording.hpp"

namespace drivetwin::viewer {

inline constexpr double kHistoryTime = 60;  // s
inline constexpr double kDetailTime = 2;    // s
inline constexpr Tick kFrameTicks = 200;    // between frames that are kept

/// The recent past of one simulation, in a fixed amount of memory: every channel at 1 kHz, or
/// less for a robot with many joints, and frames to draw.
class History {
 public:
  /// It needs a first frame before it is read.
  explicit History(const Simulation& simulation);

  /// Runs the experiment up to `end` and keeps its samples, also if it throws.
  void record(Experiment& experiment, Tick end);
  void keep(Frame frame);
  void clear();
  /// Whether the last few seconds are also kept at the tick rate.
  void set_detailed(bool detailed);

  [[nodiscard]] const Recording& recording() const { return recording_; }
  [[nodiscard]] const Recording& detail() const { return detail_; }
  [[nodiscard]] double oldest_time() const { return frames_.front().time; }
  [[nodiscard]] Frame frame_at(double moment, const Robot& robot) const;
  [[nodiscard]] Log to_log(const Robot& robot) const;

 private:
  void take(const Log& log);

  Tick stride_;
  Recording recording_;
  Recording detail_;
  bool detailed_ = false;
  std::deque<Frame> frames_;
};

}  // namespace drivetwin::viewer
