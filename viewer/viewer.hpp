#pragma once

#include <exception>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "drivetwin/experiments/experiment.hpp"
#include "drivetwin/viewer/quality.hpp"

namespace drivetwin {

struct ViewOptions {
  int width = 1280;
  int height = 720;
  bool paused = false;
  /// If unset, the best that keeps 30 frames a second.
  std::optional<Quality> quality;
  /// Where scenarios and logs are saved, under names that are not yet taken.
  std::filesystem::path directory = ".";
  /// Called once a frame. It may throw, which closes the window.
  std::function<void()> poll;
  /// Sees each exception of the simulation before it is shown. It may throw, as `poll` may.
  std::function<void(const std::exception_ptr&)> on_error;
};

/// Runs the experiment in a window until that is closed, and leaves it as it then stands.
/// Throws InputError if there is no display.
void view(Experiment& experiment, const ViewOptions& options = {});

/// Plays a saved log. `scenario` is needed only if none was saved beside it.
void replay(const std::filesystem::path& csv, const std::string& scenario = "",
            const ViewOptions& options = {});

}  // namespace drivetwin
