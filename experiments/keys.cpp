#include "drivetwin/experiments/keys.hpp"

#include <algorithm>

#include "drivetwin/experiments/drive_keys.hpp"
#include "drivetwin/experiments/list_entries.hpp"
#include "drivetwin/experiments/registry.hpp"
#include "drivetwin/experiments/start_cache.hpp"

namespace drivetwin {
namespace {

template <class Named>
Named& find_or_add(std::vector<Named>& all, const std::string& name) {
  const auto found = std::ranges::find(all, name, &Named::name);
  if (found != all.end()) return *found;
  all.emplace_back().name = name;
  return all.back();
}

bool flag_of(std::string_view key, const Value& value) {
  if (const bool* flag = std::get_if<bool>(&value)) return *flag;
  throw InputError("{} = {}: must be true or false", key, to_text(value));
}

/// The keys with no section of their own.
struct TopLevel {
  Options& options;
  RunSettings& run;

  void declare(Parameters& p) const {
    run.declare(p);
    options.declare(p);
  }
};

struct Placement {
  List position;
  List velocity;

  void declare(Parameters& p) {
    p.vector3("position", &position, "m", {-1e4, 1e4}, "Moves a free body there");
    p.vector3("velocity", &velocity, "m/s", {-1e3, 1e3}, "Throws it, without spin");
  }
};

ParameterInfo kind_info(std::string key, std::string_view kind, std::vector<std::string> kinds) {
  return {std::move(key),
          ParameterInfo::Type::choice,
          "",
          {},
          "Setting it starts a new one, with default parameters",
          std::move(kinds),
          std::string(kind)};
}

/// An actuator by name or as #ID, of those that stay in the model.
int control_index(const Robot& robot, std::string_view name) {
  const mjModel& m = *robot.model;
  const std::vector<std::string> all = object_names(m, mjOBJ_ACTUATOR, m.nactuator);
  std::vector<std::string> names;
  std::vector<int> controls;
  for (int i = 0; i < m.nactuator; ++i) {
    if (((m.opt.disableactuator >> m.actuator_group[i]) & 1) != 0) continue;
    names.push_back(all[i].empty() ? fmt::format("#{}", i) : all[i]);
    controls.push_back(m.actuator_ctrladr[i]);
  }
  return controls[index_of("actuator without a drive", name, names)];
}

}  // namespace

Edit::Edit(const Robot& robot, Setup setup, RunSettings run, const Simulation* simulation)
    : run_settings(std::move(run)),
      robot_(robot),
      simulation_(simulation),
      now_(simulation != nullptr ? simulation->time() : 0),
      drive_parameters_(setup.drives.size()) {
  change.setup = std::move(setup);
}

void Edit::set(const Settings& settings) {
  const auto is_push = [](const auto& setting) { return setting.first.starts_with("push."); };
  if (now_ > 0 && std::ranges::any_of(settings, is_push)) {
    std::erase_if(change.setup.pushes, [this](const Push& push) { return push.ended_by(now_); });
  }
  applied.reserve(settings.size());
  for (const auto& [key, value] : settings) {
    applied.emplace_back(key, value);
    set(key, value);
  }
  finish_pushes();
}

void Edit::assign(const Parameters& parameters, const std::string& key, const Value& value) {
  applied.back() = set_key(parameters, key, value);
}

void Edit::set(const std::string& key, const Value& value) {
  if (key.starts_with("drive.")) {
    set_drive(key, value);
  } else if (key.starts_with("controller.")) {
    set_controller(key, value);
  } else if (key.starts_with("target.")) {
    set_target(key, value);
  } else if (key.starts_with("push.")) {
    set_push(key, value);
  } else if (key.starts_with("surface.")) {
    Surface& surface = find_or_add(change.setup.surfaces, name_in(key));
    assign(Parameters(surface, "surface." + surface.name + "."), key, value);
  } else if (key.starts_with("body.")) {
    set_body(key, value);
  } else if (key.starts_with("actuator.") || is_action(key)) {
    add_action(key, value);
  } else if (key == "model" || key == "drives") {
    if (simulation_ != nullptr) throw InputError("{} cannot change once a simulation is made", key);
  } else if (!is_task_table(key)) {
    const TopLevel top{change.setup.options, run_settings};
    const Parameters parameters(top);
    if (!parameters.has(list_of(key))) {
      std::vector<std::string> known = parameters.keys();
      const std::size_t dot = key.find('.');
      const std::string rest = dot == std::string::npos ? "" : key.substr(dot);
      for (const char* section :
           {"drive", "controller", "target", "push", "surface", "body", "actuator"}) {
        known.push_back(section + rest);
      }
      known.insert(known.end(),
                   {"model", "drives", "base", "emergency_stop", "clear_faults", "calibrate"});
      std::erase(known, key);
      throw_unknown("key", key, known);
    }
    assign(parameters, key, value);
  }
}

void Edit::set_drive(const std::string& key, const Value& value) {
  const std::string joint = joint_in(key, robot_.joint_names);
  const int j = index_of("joint", joint, robot_.joint_names);
  const std::string prefix = "drive." + joint + ".";
  Drive& drive = change.setup.drives[j];
  if (key == prefix + "preset") {
    drive = text_of(key, value).empty() ? Drive() : StartCache::drive(text_of(key, value));
  } else if (key == prefix + "ideal") {
    if (flag_of(key, value)) {
      drive = drive.ideal();
    } else if (simulation_ != nullptr) {
      throw InputError("{} = false: that brings no imperfection back; set {}preset", key, prefix);
    }
  } else {
    std::optional<Parameters>& parameters = drive_parameters_[j];
    if (!parameters) parameters.emplace(drive, prefix);
    assign(*parameters, key, value);
  }
}

void Edit::set_controller(const std::string& key, const Value& value) {
  if (key == "controller.kind") {
    change.controller = make_controller(text_of(key, value));
    change.same_law = false;
    return;
  }
  if (!change.controller) {
    const Controller* present = simulation_ != nullptr ? simulation_->controller() : nullptr;
    change.controller = present != nullptr ? present->clone() : make_controller(kDefaultController);
    change.same_law = present != nullptr;
  }
  assign(Parameters(*change.controller, "controller."), key, value);
}

void Edit::set_target(const std::string& key, const Value& value) {
  if (key == "target.kind") {
    change.target = make_trajectory(text_of(key, value));
    change.same_path = false;
    return;
  }
  if (!change.target) {
    const Trajectory* present = simulation_ != nullptr ? simulation_->target() : nullptr;
    change.target = present != nullptr ? present->clone() : make_trajectory("hold");
    change.same_path = present != nullptr;
  }
  assign(Parameters(*change.target, "target."), key, value);
}

void Edit::set_push(const std::string& key, const Value& value) {
  const std::size_t count = change.setup.pushes.size();
  Push& push = find_or_add(change.setup.pushes, name_in(key));
  if (change.setup.pushes.size() > count) push.start = now_;
  edited_pushes_.push_back(push.name);
  const std::string prefix = "push." + push.name + ".";
  if (key == prefix + "trajectory.kind") {
    push.trajectory = make_trajectory(text_of(key, value));
  } else if (key.starts_with(prefix + "trajectory.")) {
    if (!push.trajectory) throw InputError("{}: set {}trajectory.kind too", key, prefix);
    std::unique_ptr<Trajectory> edited = push.trajectory->clone();
    assign(Parameters(*edited, prefix + "trajectory."), key, value);
    push.trajectory = std::move(edited);
  } else {
    assign(Parameters(push, prefix), key, value);
    if (key == prefix + "start" && to_ticks(push.start) < to_ticks(now_)) {
      throw InputError("{} = {}: that is past; the time is {} s", key, push.start, now_);
    }
  }
}

void Edit::finish_pushes() {
  for (Push& push : change.setup.pushes) {
    if (!push.trajectory || std::ranges::count(edited_pushes_, push.name) == 0) continue;
    std::unique_ptr<Trajectory> prepared = push.trajectory->clone();
    prepared->prepare(push.trajectory_origin(robot_.joint_count()), nullptr);
    push.trajectory = std::move(prepared);
  }
}

void Edit::set_body(const std::string& key, const Value& value) {
  const mjModel& m = *robot_.model;
  const std::string name = name_in(key);
  const int body = robot_.tip(name).body;
  if (m.body_jntnum[body] != 1 || m.jnt_type[m.body_jntadr[body]] != mjJNT_FREE) {
    throw InputError("{}: only a body with a free joint can be moved", key);
  }
  Placement placement;
  Parameters(placement, "body." + name + ".").set(key, value);
  actions.emplace_back([=](Simulation& simulation) {
    simulation.place_body(body, placement.position, placement.velocity);
  });
}

void Edit::add_action(const std::string& key, const Value& value) {
  if (key.starts_with("actuator.")) {
    const int index = control_index(robot_, std::string_view(key).substr(key.find('.') + 1));
    double control = 0;
    Parameters parameters;
    parameters.number(key, &control, "", {-mjMAXVAL, mjMAXVAL}, "");
    parameters.set(key, value);
    actions.emplace_back([=](Simulation& simulation) { simulation.set_control(index, control); });
  } else if (key == "calibrate") {
    const auto* name = std::get_if<std::string>(&value);
    if (name == nullptr && !flag_of(key, value)) return;
    const int only = name != nullptr ? index_of("joint", *name, robot_.joint_names) : -1;
    for (int j = 0; j < robot_.joint_count(); ++j) {
      if (only >= 0 && j != only) continue;
      if (change.setup.drives[j].motor.kind != Drive::Motor::Kind::pmsm) {
        throw InputError("calibrate: joint '{}' has a DC motor, which needs no zero",
                         robot_.joint_names[j]);
      }
      actions.emplace_back([j](Simulation& simulation) { simulation.calibrate(j); });
    }
  } else if (flag_of(key, value)) {
    actions.emplace_back(key == "emergency_stop" ? &Simulation::emergency_stop
                                                 : &Simulation::clear_faults);
  }
}

std::vector<ParameterInfo> describe_keys(const Simulation& simulation, RunSettings run,
                                         std::string_view prefix) {
  std::vector<ParameterInfo> all;
  const auto wanted = [&](const std::string& section) {
    return section.starts_with(prefix) || prefix.starts_with(section);
  };
  const auto add = [&](auto& part, const std::string& section) {
    if (wanted(section))
      std::ranges::move(Parameters(part, section).describe(), std::back_inserter(all));
  };
  const auto add_trajectory = [&](const Trajectory& trajectory, const std::string& section) {
    if (!wanted(section)) return;
    all.push_back(kind_info(section + "kind", trajectory.kind(), trajectory_kinds()));
    add(*trajectory.clone(), section);
  };
  Setup setup = simulation.setup();
  TopLevel top{setup.options, run};
  add(top, "");
  if (Controller* controller = simulation.controller()) {
    all.push_back(kind_info("controller.kind", controller->kind(), controller_kinds()));
    add(*controller, "controller.");
  }
  add_trajectory(simulation.target() != nullptr ? *simulation.target() : *make_trajectory("hold"),
                 "target.");
  for (int j = 0; j < std::ssize(setup.drives); ++j) {
    add(setup.drives[j], "drive." + simulation.robot().joint_names[j] + ".");
  }
  for (Surface& surface : setup.surfaces) add(surface, "surface." + surface.name + ".");
  for (Push& push : setup.pushes) {
    add(push, "push." + push.name + ".");
    if (push.trajectory) add_trajectory(*push.trajectory, "push." + push.name + ".trajectory.");
  }
  std::erase_if(all, [&](const ParameterInfo& info) { return !info.key.starts_with(prefix); });
  return all;
}

}  // namespace drivetwin
