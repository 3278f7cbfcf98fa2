#include "drivetwin/viewer/live_run.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "drivetwin/viewer/choices.hpp"

namespace drivetwin::viewer {

LiveRun::LiveRun(std::shared_ptr<Experiment> experiment) : figure_(experiment->simulation()) {
  title = std::filesystem::path(experiment->scenario(true).source).stem().string();
  if (title.empty()) title = "simulation";
  arms_.emplace_back(std::move(experiment));
  hand_limit = figure_.firm_push();
  tap_force = 2 * hand_limit;
  weight = round_figure(0.02 * hand_limit);
}

Tick LiveRun::now() const {
  return std::min(arms_.front().simulation().tick(), arms_.back().simulation().tick());
}

void LiveRun::advance(double seconds) {
  constexpr double kLongestFrame = 1;  // s: a longer gap, such as a suspend, is not caught up
  if (paused) return;
  const double passed = speed * std::min(seconds, kLongestFrame);
  if (cursor_) {
    *cursor_ += passed;
    if (*cursor_ >= span().max) cursor_.reset();
    return;
  }
  owed_ticks_ += passed * kTickRate;
  const auto ticks = static_cast<Tick>(owed_ticks_ + 1e-6);
  owed_ticks_ -= static_cast<double>(ticks);
  run_to(now() + ticks);
}

void LiveRun::run_to(Tick end) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::duration<double>(work_limit);
  // The hand moves a hundred times a second of wall time, whatever the frame rate.
  const Tick slice = std::clamp<Tick>(std::llround(speed * kFrameTicks), 1, kFrameTicks);
  const bool was_paused = std::exchange(paused, true);
  while (now() < end && Clock::now() < deadline) {
    const Tick start = now();
    if (start % slice == 0) follow_hand(to_seconds(slice) / speed);
    const Tick stop =
        std::min({end, start - start % slice + slice, start - start % kFrameTicks + kFrameTicks});
    for (Arm& each : arms_) each.advance(stop);
  }
  paused = was_paused;
}

void LiveRun::step() {
  constexpr double kTickByTick = 0.01;  // at this speed and below
  paused = true;
  const Tick length = speed <= kTickByTick ? 1 : simulation(0).control_period();
  if (cursor_) {
    seek(*cursor_ + to_seconds(length));
  } else {
    run_to(now() + length);
  }
}

void LiveRun::reset() {
  release();
  if (arms_.front().weight > 0) toggle_weight();
  set(std::exchange(surfaces_back_, {}));  // or one could stand where the robot starts
  for (Arm& each : arms_) each.reset();
  resume();
}

void LiveRun::seek(double moment) {
  release();
  paused = true;
  cursor_.reset();
  if (moment < span().max) cursor_ = std::max(moment, span().min);
}

void LiveRun::resume() {
  paused = false;
  cursor_.reset();
}

double LiveRun::time() const { return cursor_.value_or(to_seconds(now())); }

Range LiveRun::span() const { return {arms_.front().history().oldest_time(), to_seconds(now())}; }

Frame LiveRun::frame(int index) const {
  if (cursor_) return arm(index).history().frame_at(*cursor_, simulation(index).robot());
  Frame frame = arm(index).present();
  if (hand_) frame.target = hand_->goal().value_or(frame.target);
  return frame;
}

const Recording& LiveRun::recording(int index) const { return arm(index).history().recording(); }

const Simulation& LiveRun::simulation(int index) const { return arm(index).simulation(); }

void LiveRun::set_side_by_side(bool on) {
  release();
  if (!on && arm_count() == 2) arms_.pop_back();
  if (!on || arm_count() == 2) return;
  Arm second(std::make_shared<Experiment>(arm(0).experiment()));
  second.weight = arm(0).weight;
  second.history() = arm(0).history();
  second.choose_controller(contrast_to(second.controller()));
  arms_.push_back(std::move(second));
}

void LiveRun::choose_controller(int index, const std::string& choice) {
  cursor_.reset();
  arm(index).choose_controller(choice);
}

std::optional<std::string> LiveRun::suggestion() const {
  constexpr int kMostPushes = 3;  // whoever goes on pushing wants this controller
  const Arm& first = arm(0);
  const bool exploring = arm_count() == 1 && !first.has_switched() && push_count_ <= kMostPushes;
  if (!exploring || first.pulls().empty() || !is_mode(first.controller())) return std::nullopt;
  return contrast_to(first.controller());
}

void LiveRun::set(const Settings& settings) {
  if (settings.empty()) return;
  cursor_.reset();
  for (Arm& each : arms_) each.experiment().set(settings);
}

std::string LiveRun::new_push_name(std::string_view stem) {
  const std::vector<Push>& pushes = simulation(0).setup().pushes;
  while (true) {
    std::string name = fmt::format("{}_{}", stem, ++push_count_);
    if (std::ranges::count(pushes, name, &Push::name) == 0) return name;
  }
}

void LiveRun::grab(const Pick& pick) {
  release();
  resume();
  if (pick.kind == Pick::Kind::surface) {
    const Surface& surface = simulation(0).setup().surfaces.at(pick.surface);
    const std::string key = fmt::format("surface.{}.point", surface.name);
    if (std::ranges::count(surfaces_back_, key, &Settings::value_type::first) == 0) {
      surfaces_back_.emplace_back(key, surface.point);
    }
  }
  Hand hand(pick, new_push_name("hand"), hand_limit, arm_count() == 2, arm(0).present(), figure_);
  set(hand.grab());
  for (Arm& each : arms_) each.hold(hand.grip());
  hand_ = std::move(hand);
}

void LiveRun::drag(const Ray& cursor) {
  if (hand_) hand_->aim(cursor);
}

void LiveRun::follow_hand(double seconds) {
  if (!hand_) return;
  set(hand_->follow(simulation(0), seconds));
  for (Arm& each : arms_) each.hold(hand_->grip());
}

void LiveRun::release() {
  std::optional<Hand> hand = std::exchange(hand_, std::nullopt);
  if (!hand) return;
  for (Arm& each : arms_) each.hold(std::nullopt);
  set(hand->release(simulation(0)));
}

void LiveRun::tap() {
  figure_.pose(arm(0).present().pose);
  const std::optional<Vector3> axis = figure_.plane_normal();
  const bool level = axis && std::abs(axis->z()) > 0.9;  // such a robot would not feel "down"
  const std::string push = "push." + new_push_name("tap");
  set({{push + ".force", level ? List{0, -tap_force, 0} : List{0, 0, -tap_force}},
       {push + ".duration", kTapTime}});
}

void LiveRun::toggle_weight() {
  const double hung = arm(0).weight > 0 ? 0 : weight;
  const double payload = simulation(0).setup().options.payload - arm(0).weight + hung;
  set({{"payload", std::max(payload, 0.0)}});
  for (Arm& each : arms_) each.weight = hung;
}

bool LiveRun::has_ball() const {
  const int ball = mj_name2id(&figure_.model(), mjOBJ_BODY, "ball");
  return ball > 0 && !figure_.is_link(ball) && figure_.model().body_dofnum[ball] == 6;
}

void LiveRun::throw_ball() {
  if (!has_ball()) return;
  constexpr double kFlightTime = 0.35;  // s
  figure_.pose(arm(0).present().pose);
  const Vector3 aim =
      (figure_.position(figure_.tip()) + figure_.position({figure_.tip().body})) / 2;
  const Vector3 from = aim + figure_.reach() * Vector3(0.3, 0, 0.6);
  const Vector3 gravity(std::data(simulation(0).mujoco_model().opt.gravity));
  set({{"body.ball.position", to_setting(from)},
       {"body.ball.velocity", to_setting((aim - from) / kFlightTime - gravity * kFlightTime / 2)}});
}

Scenario LiveRun::scenario(int index) const { return arm(index).experiment().scenario(true); }

void LiveRun::export_csv(int index, const std::filesystem::path& path) const {
  const Scenario run_on = scenario(index);
  save_csv(arm(index).history().to_log(simulation(index).robot()), path, &run_on);
}

}  // namespace drivetwin::viewer
