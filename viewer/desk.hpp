#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "drivetwin/viewer/live_run.hpp"
#include "drivetwin/viewer/quality.hpp"

namespace drivetwin::viewer {

/// What is drawn besides the scene itself.
struct Layers {
  bool target = true;
  bool ellipse = true;
  bool contacts = true;
  bool estimate = true;
};

/// What the panels share.
struct Desk {
  Desk(std::unique_ptr<Show> shown, std::filesystem::path save_to)
      : show(std::move(shown)),
        live(dynamic_cast<LiveRun*>(show.get())),
        directory(std::move(save_to)) {}

  /// Whatever may throw, or change what is being drawn, waits until the frame is done.
  void later(std::function<void()> action) { actions.push_back(std::move(action)); }
  void edit(Settings settings) {
    later([this, edits = std::move(settings)] { live->set(edits); });
  }
  void say(std::string text) {
    notice = std::move(text);
    notice_age = 0;
  }

  std::unique_ptr<Show> show;
  LiveRun* live;  // null for a replay
  std::filesystem::path directory;
  std::vector<std::function<void()>> actions;

  int arm = 0;  // the one that gains, gauges, scopes and files are of
  Layers layers;
  Quality quality = Quality::full;
  bool quality_chosen = false;  // by the user, so it is kept however slow it is
  bool scopes_open = false;
  std::string search;  // among the parameters
  double real_time_factor = 1;
  std::string notice;
  double notice_age = 0;  // s
  std::string error;      // stays until the simulation goes on
};

}  // namespace drivetwin::viewer
