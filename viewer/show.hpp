#pragma once

#include <string>

#include "drivetwin/viewer/frame.hpp"
#include "drivetwin/viewer/recording.hpp"

namespace drivetwin::viewer {

/// What the window shows, live or from a file: one or two arms on a time line.
class Show {
 public:
  Show() = default;
  Show(const Show&) = delete;
  Show& operator=(const Show&) = delete;
  virtual ~Show() = default;

  /// Lets this much wall time pass.
  virtual void advance(double seconds) = 0;
  /// Pauses, and goes on by the smallest step that suits the speed.
  virtual void step() = 0;
  virtual void reset() = 0;
  /// Pauses at a moment within `span`.
  virtual void seek(double moment) = 0;

  [[nodiscard]] virtual double time() const = 0;
  [[nodiscard]] virtual Range span() const = 0;
  [[nodiscard]] virtual int arm_count() const { return 1; }
  [[nodiscard]] virtual Frame frame(int arm) const = 0;
  [[nodiscard]] virtual const Recording& recording(int arm) const = 0;
  /// For the model and the drives' parameters.
  [[nodiscard]] virtual const Simulation& simulation(int arm) const = 0;

  std::string title;
  bool paused = false;
  double speed = 1;  // simulated over wall time
};

}  // namespace drivetwin::viewer
