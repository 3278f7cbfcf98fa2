#include "drivetwin/viewer/app.hpp"

#include <algorithm>
#include <cctype>
#include <chrono>
#include <cmath>
#include <thread>
#include <utility>

#include "drivetwin/viewer/panels.hpp"
#include "drivetwin/viewer/replay.hpp"
#include "drivetwin/viewer/widgets.hpp"

namespace drivetwin::viewer {

std::unique_ptr<Show> open_file(const std::string& name) {
  std::string extension = std::filesystem::path(name).extension().string();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  if (extension == ".csv") return open_log(name, "");
  return std::make_unique<LiveRun>(std::make_shared<Experiment>(load_scenario(name)));
}

App::Content::Content(std::unique_ptr<Show> show, const ViewOptions& options)
    : desk(std::move(show), options.directory),
      scene(desk.show->simulation(0)),
      scopes(*desk.show) {
  desk.show->paused = options.paused;
  desk.quality = options.quality.value_or(scene.quality());
  desk.quality_chosen = options.quality.has_value();
}

App::App(std::unique_ptr<Show> show, ViewOptions options)
    : options_(std::move(options)), window_(options_.width, options_.height) {
  open(std::move(show));
}

App::~App() {
  window_.make_current();
  let_go();
}

void App::open(std::unique_ptr<Show> show) {
  auto content = std::make_unique<Content>(std::move(show), options_);
  let_go();
  content_ = std::move(content);
  window_.set_title(content_->desk.show->title + " - drivetwin");
}

/// The experiment may live on, and must not be left with a spring on it.
void App::let_go() {
  try {
    if (content_ && content_->desk.live != nullptr) content_->desk.live->release();
  } catch (const std::exception& error) {
    content_->desk.say(error.what());
  }
}

void App::run() {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::microseconds kShortestFrame{8000};  // where the display sets no pace
  constexpr std::chrono::microseconds kPausedFrame{25000};
  auto last = Clock::now();
  while (true) {
    std::this_thread::sleep_until(last + (desk().show->paused ? kPausedFrame : kShortestFrame));
    if (options_.poll) options_.poll();
    const auto now = Clock::now();
    const double seconds = std::chrono::duration<double>(now - std::exchange(last, now)).count();
    if (!frame(seconds)) return;
    keep_frame_rate(seconds);
  }
}

void App::keep_frame_rate(double seconds) {
  constexpr double kLongestFrame = 1.0 / 32;  // s, which leaves a margin to 30 a second
  constexpr int kPatience = 12;               // frames
  Desk& desk = content_->desk;
  slow_frames_ = std::max(0, slow_frames_ + (seconds > kLongestFrame ? 1 : -1));
  if (slow_frames_ < kPatience) return;
  slow_frames_ = 0;
  if (desk.quality_chosen) return;
  desk.quality = desk.quality == Quality::full ? Quality::smooth : Quality::plain;
}

bool App::frame(double seconds) {
  advance(seconds);
  window_.begin_frame();
  if (ImGui::GetIO().DisplaySize.x > em(30) && ImGui::GetIO().DisplaySize.y > em(10)) lay_out();
  if (pressed(ImGuiMod_Ctrl | ImGuiKey_Q)) window_.close();
  window_.end_frame();

  for (const auto& action : std::exchange(content_->desk.actions, {})) attempt(action);
  if (const auto file = std::exchange(window_.dropped_file, std::nullopt)) {
    attempt([&] { open(open_file(*file)); });
  }
  return window_.is_open();
}

void App::advance(double seconds) {
  constexpr double kAveragingTime = 0.7;  // s
  Desk& desk = content_->desk;
  for (int arm = 0; desk.live != nullptr && arm < desk.live->arm_count(); ++arm) {
    desk.live->arm(arm).history().set_detailed(desk.scopes_open);
  }
  if (!desk.show->paused) desk.error.clear();
  const double before = desk.show->time();
  attempt([&] { desk.show->advance(seconds); });
  desk.notice_age += seconds;
  const double passed = desk.show->time() - before;
  if (seconds <= 0 || passed < 0) return;
  desk.real_time_factor +=
      (passed / seconds - desk.real_time_factor) * -std::expm1(-seconds / kAveragingTime);
}

void App::lay_out() {
  Desk& desk = content_->desk;
  desk.arm = std::min(desk.arm, desk.show->arm_count() - 1);
  const Pixel window = to_pixel(ImGui::GetIO().DisplaySize);
  const double side = std::round(em(20.8F));
  const double bar = std::round(ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y);
  const double scopes = desk.scopes_open ? std::round(0.36 * window.y()) : 0;
  const Viewport scene{Pixel::Zero(), window - Pixel(side, bar + scopes)};

  content_->scene.draw(desk, scene);
  notices(desk, scene);
  if (desk.scopes_open)
    content_->scopes.draw(desk, {{0, scene.size.y()}, {scene.size.x(), scopes}});
  sidebar(desk, {{scene.size.x(), 0}, {side, window.y() - bar}});
  time_bar(desk, {{0, window.y() - bar}, {window.x(), bar}});
}

void App::attempt(const std::function<void()>& action) {
  const bool was_paused = desk().show->paused;
  try {
    action();
  } catch (const std::exception& error) {
    if (options_.on_error) options_.on_error(std::current_exception());
    Desk& desk = content_->desk;
    if (desk.show->paused && !was_paused) {
      desk.error = error.what();
    } else {
      desk.error.clear();
      desk.say(error.what());
    }
  }
}

}  // namespace drivetwin::viewer
