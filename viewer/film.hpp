#pragma once

#include <memory>
#include <vector>

#include "drivetwin/viewer/replay.hpp"
#include "drivetwin/viewer/stage.hpp"

namespace drivetwin::viewer {

class Gui;

/// Pictures of a log, with no window. An OpenGL context must be current for as long as it lives.
class Film {
 public:
  Film(const Scenario& scenario, LogTable log, int width, int height);
  ~Film();
  Film(const Film&) = delete;
  Film& operator=(const Film&) = delete;

  [[nodiscard]] Range span() const { return replay_.span(); }
  /// Rows of red, green and blue bytes, from the bottom up.
  std::vector<unsigned char> picture(double time);

 private:
  Replay replay_;
  Stage stage_;
  std::unique_ptr<Gui> gui_;
  int width_;
  int height_;
};

}  // namespace drivetwin::viewer
