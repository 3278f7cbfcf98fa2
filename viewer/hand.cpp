#include "drivetwin/viewer/hand.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace drivetwin::viewer {

List to_setting(const Vector3& point) {
  const Vector3 rounded = (point * 1e4).array().round() / 1e4;
  return {rounded.begin(), rounded.end()};
}

Hand::Hand(Pick pick, std::string name, double limit, bool shared, const Frame& frame,
           Figure& figure)
    : pick_(std::move(pick)),
      name_(std::move(name)),
      limit_(limit),
      shared_(shared && pick_.kind == Pick::Kind::link),
      start_(frame),
      figure_(&figure),
      cursor_(pick_.point),
      anchor_(pick_.point),
      goal_(frame.target),
      sent_goal_(frame.target) {}

std::string Hand::key(std::string_view field) const {
  return fmt::format("push.{}.{}", name_, field);
}

double Hand::stiffness() const {
  // A shared spring does not slacken as a link follows. Were it as stiff, a soft arm would fly off.
  constexpr double kSharedStretch = 0.5;  // of the reach
  return limit_ / ((shared_ ? kSharedStretch : kFirmStretch) * figure_->reach());
}

Settings::value_type Hand::stretch() const {
  if (!shared_) return {key("anchor"), to_setting(anchor_)};
  return {key("force"), to_setting(stiffness() * (anchor_ - pick_.point))};
}

std::optional<Grip> Hand::grip() const {
  if (pick_.kind != Pick::Kind::link && pick_.kind != Pick::Kind::loose_body) return std::nullopt;
  return Grip{pick_.where, pick_.point, anchor_,
              shared_ ? std::optional(pick_.point) : std::nullopt};
}

std::optional<Vector> Hand::goal() const {
  return pick_.kind == Pick::Kind::target ? std::optional(goal_) : std::nullopt;
}

void Hand::aim(const Ray& cursor) {
  const std::optional<Vector3> point = cursor.cross(pick_.point, pick_.drag_normal);
  if (!point || (*point - cursor_).norm() < 1e-6) return;
  const Vector3 offset = *point - pick_.point;
  cursor_ = pick_.point + offset * std::min(1.0, 5 * figure_->reach() / offset.norm());
  if (pick_.kind == Pick::Kind::target) goal_ = figure_->reach_for(cursor_, start_, goal_);
}

Settings Hand::grab() const {
  if (!grip()) return {};
  constexpr double kDampingTime = 0.05;  // s
  const char* body = mj_id2name(&figure_->model(), mjOBJ_BODY, pick_.where.body);
  // A site outranks a body of the same name.
  const bool named = body != nullptr && mj_name2id(&figure_->model(), mjOBJ_SITE, body) < 0;
  Settings settings{{key("at"), named ? std::string(body) : fmt::format("#{}", pick_.where.body)},
                    {key("point"), to_setting(Vector3(pick_.where.offset.data()))},
                    {key("limit"), limit_},
                    stretch()};
  if (shared_) return settings;
  settings.emplace_back(key("stiffness"), stiffness());
  settings.emplace_back(key("damping"), stiffness() * kDampingTime);
  return settings;
}

Settings Hand::follow(const Simulation& simulation, double seconds) {
  if (grip()) return move_anchor(seconds);
  if (pick_.kind == Pick::Kind::surface) return move_surface(simulation, seconds);
  return simulation.time() < moving_until_ ? Settings() : move_target(simulation);
}

Settings Hand::release(const Simulation& simulation) {
  if (pick_.kind == Pick::Kind::target) return move_target(simulation);
  if (!grip()) return {};
  const Tick length = simulation.tick() - to_ticks(start_.time);
  return {{key("duration"), to_seconds(std::max<Tick>(length, 1))}};
}

Settings Hand::move_anchor(double seconds) {
  constexpr double kLag = 0.05;  // s: smooths the steps of a cursor that is read once a frame
  const List before = to_setting(anchor_);
  anchor_ += (cursor_ - anchor_) * -std::expm1(-seconds / kLag);
  if (to_setting(anchor_) == before) return {};
  return {stretch()};
}

Settings Hand::move_surface(const Simulation& simulation, double seconds) {
  // A surface moves in steps, and a step into the robot is a blow.
  const double top_speed = (simulation.contacts().empty() ? 0.4 : 0.1) * figure_->reach();
  const Surface& surface = start_.surfaces[pick_.surface];
  const Vector3 normal = surface.axes().col(2);
  const double left = normal.dot(cursor_ - pick_.point) - surface_shift_;
  if (std::abs(left) < 1e-4) return {};
  const double step = std::clamp(left, -top_speed * seconds, top_speed * seconds);
  surface_shift_ += step;
  const Vector3 point = to_vector3(simulation.setup().surfaces[pick_.surface].point);
  return {{fmt::format("surface.{}.point", surface.name), to_setting(point + step * normal)}};
}

Settings Hand::move_target(const Simulation& simulation) {
  constexpr double kMeanSpeed = 0.6;     // rad/s
  constexpr double kShortestMove = 0.4;  // s
  if ((goal_ - sent_goal_).norm() < 1e-3) return {};
  const Vector way = goal_ - Frame(simulation).target;
  const double duration = std::max(way.lpNorm<Eigen::Infinity>() / kMeanSpeed, kShortestMove);
  sent_goal_ = goal_;
  moving_until_ = simulation.time() + duration;
  return {{"target.kind", "minimum_jerk"},
          {"target.waypoints", Table{List(goal_.begin(), goal_.end())}},
          {"target.duration", duration}};
}

}  // namespace drivetwin::viewer
