#include "drivetwin/viewer/replay.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <utility>

#include "drivetwin/experiments/list_entries.hpp"

namespace drivetwin::viewer {
namespace {

void edit_surface(std::vector<Surface>& surfaces, const std::string& key, const Value& value) {
  const std::size_t first = key.find('.') + 1;
  const std::size_t last = key.rfind('.');
  const std::string name = key.substr(first, last - first);
  auto surface = std::ranges::find(surfaces, name, &Surface::name);
  if (surface == surfaces.end()) {
    surface = surfaces.emplace(surfaces.end());
    surface->name = name;
  }
  set_key(Parameters(*surface), key.substr(last + 1), value);
}

}  // namespace

std::unique_ptr<Replay> open_log(const std::filesystem::path& csv, const std::string& scenario) {
  LogTable log = load_csv(csv);
  const std::string source = scenario.empty() ? scenario_beside(csv).string() : scenario;
  if (scenario.empty() && !std::filesystem::exists(source)) {
    throw InputError(
        "{} is missing, so it is not known what the log was run on. Name the scenario or the "
        "model: drivetwin replay LOG --scenario NAME",
        source);
  }
  return std::make_unique<Replay>(load_scenario(source), std::move(log), csv.filename().string());
}

Replay::Replay(const Scenario& scenario, LogTable log, std::string name)
    : experiment_(scenario), recording_(std::move(log)), figure_(experiment_.simulation()) {
  title = std::move(name);
  check_log();
  time_ = recording_.time(0);
  Props props{experiment_.simulation().setup().surfaces, figure_.tip()};
  apply(scenario.settings, props);
  props_[-std::numeric_limits<double>::infinity()] = props;
  for (const Event& event : scenario.events) {
    apply(event.settings, props);
    props_[to_seconds(event.tick)] = props;
  }
}

void Replay::check_log() const {
  if (recording_.empty()) throw InputError("{}: the log has no samples", title);
  const Robot& robot = experiment_.simulation().robot();
  const std::size_t coordinates = recording_.columns_of("scene_position").size();
  if (coordinates != 0 && coordinates != robot.start_pose.size()) {
    throw InputError("{}: scene_position has {} columns, but the model has {} coordinates", title,
                     coordinates, robot.start_pose.size());
  }
  const bool by_joint = coordinates == 0 || !recording_.columns_of("link_position").empty();
  for (const std::string& joint : robot.joint_names) {
    if (by_joint && !recording_.column("link_position." + joint)) {
      throw InputError("{}: no column link_position.{}, so it does not fit the robot", title,
                       joint);
    }
  }
  for (std::size_t i = 0; i < recording_.size(); ++i) {
    const double moment = recording_.time(i);
    if (!std::isfinite(moment) || (i > 0 && moment < recording_.time(i - 1))) {
      throw InputError("{}: time must rise, but sample {} is at {}", title, i + 1, moment);
    }
  }
}

void Replay::apply(const Settings& settings, Props& props) const {
  for (const auto& [key, value] : settings) {
    const auto* text = std::get_if<std::string>(&value);
    const auto* list = std::get_if<List>(&value);
    if (key.starts_with("surface.")) {
      edit_surface(props.surfaces, key, value);
    } else if (key == "payload" && std::holds_alternative<double>(value)) {
      props.weight = std::get<double>(value) - experiment_.simulation().setup().options.payload;
    } else if (key.starts_with("push.") && key.ends_with(".at") && text != nullptr) {
      props.pushed = text->empty() ? figure_.tip() : find_attachment(figure_.model(), *text);
    } else if (key.starts_with("push.") && key.ends_with(".point") && list != nullptr) {
      Eigen::Map<Vector3>(props.pushed.offset.data()) = to_vector3(*list);
    }
  }
}

void Replay::advance(double seconds) {
  if (paused) return;
  time_ = time_ >= span().max ? span().min : std::min(time_ + speed * seconds, span().max);
}

void Replay::step() {
  seek(recording_.time(std::min(recording_.row_at(time_) + 1, recording_.size() - 1)));
}

void Replay::reset() { time_ = span().min; }

void Replay::seek(double moment) {
  paused = true;
  time_ = std::clamp(moment, span().min, span().max);
}

Range Replay::span() const { return {recording_.time(0), recording_.time(recording_.size() - 1)}; }

Frame Replay::frame(int /*arm*/) const {
  Frame frame(experiment_.simulation());
  frame.report = ControllerReport(experiment_.simulation().robot().joint_count());
  frame.read(recording_, experiment_.simulation().robot(), time_);
  const Props& props = std::prev(props_.upper_bound(time_))->second;
  frame.surfaces = props.surfaces;
  frame.weight = props.weight;

  // A log holds the sums of forces, and not where they acted.
  const auto total = [&](std::string_view channel) {
    const auto part = [&](char axis) {
      return recording_.value(fmt::format("{}.{}", channel, axis), time_).value_or(0);
    };
    return Vector3(part('x'), part('y'), part('z'));
  };
  figure_.pose(frame.pose);
  frame.pushes = {{figure_.position(props.pushed), total("push_force")}};
  frame.contacts = {{figure_.position(figure_.tip()), total("contact_force")}};
  return frame;
}

}  // namespace drivetwin::viewer
