#include "drivetwin/viewer/arm.hpp"

#include <algorithm>
#include <utility>

#include "drivetwin/viewer/choices.hpp"

namespace drivetwin::viewer {

Arm::Arm(std::shared_ptr<Experiment> experiment)
    : experiment_(std::move(experiment)), history_(simulation()), figure_(simulation()) {
  history_.keep(present());
}

void Arm::advance(Tick end) {
  if (end <= simulation().tick()) return;
  history_.record(*experiment_, end);
  if (end % kFrameTicks != 0) return;
  Frame frame = present();
  if (grip_ && figure_.is_link(grip_->where.body)) sample_pull(frame);
  history_.keep(std::move(frame));
}

void Arm::reset() {
  experiment_->reset();
  history_.clear();
  history_.keep(present());
  pulls_.clear();
}

std::string Arm::controller() const { return chosen_controller(*experiment_); }

bool Arm::has_own_controller() const { return own_controller_ || controller() == kOwnController; }

void Arm::choose_controller(const std::string& choice) {
  const std::string before = controller();
  if (choice == before) return;
  Settings present;
  if (before == kOwnController) {
    own_controller_ = simulation().controller()->clone();
  } else if (Controller* controller = simulation().controller()) {
    present = Parameters(*controller, "controller.").settings();
    gains_[std::string(controller->kind())] = present;
  }
  if (choice == kOwnController) {
    if (own_controller_) experiment_->set_controller(own_controller_->clone());
    return;
  }
  Settings settings;
  if (!is_mode(choice) || !is_mode(before)) {
    const std::string kind = is_mode(choice) ? "stiffness" : choice;
    // A new kind takes over the watch for collisions, which is where estimated pushes come from.
    std::erase_if(present, [](const auto& entry) {
      return !entry.first.starts_with("controller.collision.");
    });
    settings = gains_.contains(kind) ? gains_[kind] : present;
    settings.emplace(settings.begin(), "controller.kind", kind);
  }
  if (is_mode(choice)) {
    settings.emplace_back("controller.mode", choice);
    // Gains that were set by hand would outrank the mode.
    for (const char* gain :
         {"controller.stiffness", "controller.damping", "controller.bandwidth"}) {
      settings.emplace_back().first = gain;
    }
  }
  experiment_->set(settings);
}

void Arm::hold(const std::optional<Grip>& grip) {
  if (grip && grip_) {
    grip_->anchor = grip->anchor;
    return;
  }
  grip_ = grip;
  if (!grip_) return;
  figure_.pose(simulation().read("scene_position"));
  grip_->origin = figure_.position(grip_->where);  // the other arm may be the one that was grabbed
  if (figure_.is_link(grip_->where.body)) begin_pull();
}

Frame Arm::present() const {
  Frame frame(simulation());
  frame.controller = controller();
  frame.grip = grip_;
  frame.weight = weight;
  return frame;
}

void Arm::begin_pull() {
  constexpr std::size_t kMostPulls = 3;
  const std::string name = controller();
  std::erase_if(pulls_, [&](const Pull& pull) { return pull.controller() == name; });
  if (pulls_.size() == kMostPulls) pulls_.erase(pulls_.begin());
  pulls_.emplace_back(name);
}

void Arm::sample_pull(const Frame& frame) {
  if (!frame.grip || frame.pushes.empty()) return;
  if (pulls_.empty() || pulls_.back().controller() != frame.controller) begin_pull();
  figure_.pose(frame.pose);
  const Vector3 point = figure_.position(frame.grip->where);
  const PointForce hand = std::ranges::min(
      frame.pushes, {}, [&](const PointForce& push) { return (push.position - point).norm(); });
  pulls_.back().add({point - frame.grip->origin, hand.force,
                     figure_.compliance(frame.grip->where, frame.report)});
}

}  // namespace drivetwin::viewer
