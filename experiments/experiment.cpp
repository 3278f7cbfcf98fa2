#include "drivetwin/experiments/experiment.hpp"

#include <algorithm>

#include "drivetwin/experiments/drive_keys.hpp"
#include "drivetwin/experiments/keys.hpp"
#include "drivetwin/experiments/model_file.hpp"
#include "drivetwin/experiments/registry.hpp"
#include "drivetwin/experiments/start_cache.hpp"

namespace drivetwin {
namespace {

bool any_key(const Settings& settings, const auto& predicate) {
  return std::ranges::any_of(settings, predicate, &Settings::value_type::first);
}

/// Lets scheduled events be tried without touching a user's own controller.
class StandIn : public Controller {
 public:
  [[nodiscard]] std::unique_ptr<Controller> clone() const override {
    return std::make_unique<StandIn>();
  }
  void update(const Measurement& /*m*/, Command& /*command*/) override {}
};

bool is_own(const Controller* controller) {
  return controller != nullptr && controller->kind().empty();
}

List supply_voltages(const Simulation& simulation) {
  List voltages;
  for (const Drive& drive : simulation.setup().drives) voltages.push_back(drive.supply.voltage);
  return voltages;
}

/// Forces, errors and the payload all go to the tip, so a guess at it must not pass unseen.
std::string guessed_tip_note(const Robot& robot) {
  const mjModel& m = *robot.model;
  const Attachment tip = robot.tip("");
  const std::vector<std::string> sites = object_names(m, mjOBJ_SITE, m.nsite);
  const std::string body = object_names(m, mjOBJ_BODY, m.nbody)[tip.body];
  std::string place =
      "the centre of mass of body " + (body.empty() ? fmt::format("#{}", tip.body) : body);
  for (int site = 0; site < m.nsite; ++site) {
    if (!sites[site].empty() && site_attachment(m, site) == tip) place = "the site " + sites[site];
  }
  return fmt::format("The tip is {}; the key tip chooses another.", place);
}

}  // namespace

Experiment::Experiment(Scenario scenario) : start_(std::move(scenario)) {
  try {
    if (!start_.model) {
      const Value* model = find_value(start_.settings, "model");
      if (model == nullptr)
        throw InputError(
            "no key 'model' (an MJCF or URDF file) or 'base' (a scenario), in lower case");
      const std::filesystem::path path = text_of("model", *model);
      const bool is_bundled =
          path.is_relative() && std::filesystem::exists(bundled_robot(path.string()));
      start_.model = load_model(is_bundled ? bundled_robot(path.string()) : path);
    }
    robot_ = StartCache::robot(start_.model, driven_joints(start_.settings, *start_.model));
    notes_ = robot_->notes;
    start_.settings = with_all_drives(start_.settings, *robot_, notes_);
    for (const Event& event : std::exchange(start_.events, {})) {
      timeline_.push_back({{event.tick, spelled_out(event.settings, *robot_)}, true, true});
    }
    std::ranges::stable_sort(timeline_, {}, [](const Entry& entry) { return entry.event.tick; });
    build();
    if (simulation_->setup().options.tip.empty() &&
        mj_name2id(robot_->model.get(), mjOBJ_SITE, "tip") < 0) {
      notes_.push_back(guessed_tip_note(*robot_));
    }
    check_schedule();
  } catch (const InputError& error) {
    if (start_.source.empty() || std::string_view(error.what()).starts_with(start_.source)) throw;
    throw InputError("{}: {}", start_.source, error.what());
  }
}

void Experiment::build() {
  Setup setup;
  setup.drives.resize(robot_->joint_count());
  Edit edit(*robot_, std::move(setup), {}, nullptr);
  edit.set(start_.settings);
  if (!edit.change.controller) edit.change.controller = make_controller(kDefaultController);
  Simulation simulation(robot_, edit.change.setup);
  simulation.apply(std::move(edit.change));
  for (const auto& action : edit.actions) action(simulation);
  simulation_ = std::move(simulation);
  run_settings_ = edit.run_settings;
  applied_ = 0;
  if (any_key(start_.settings, [](const std::string& key) { return key.ends_with(']'); })) {
    start_.settings.clear();
    overlay(start_.settings, edit.applied);
  }
}

Settings Experiment::apply(const Settings& settings) {
  Edit edit(*robot_, simulation_->setup(), run_settings_, &*simulation_);
  edit.set(settings);
  simulation_->apply(std::move(edit.change));
  run_settings_ = edit.run_settings;
  for (const auto& action : edit.actions) action(*simulation_);
  return std::move(edit.applied);
}

void Experiment::set(const Settings& settings) {
  const bool at_start = !simulation_->has_begun();
  const List voltages = supply_voltages(*simulation_);
  Settings plain = apply(spelled_out(settings, *robot_));
  // Drives on one bus follow an edit of one's supply. Spelled out, they share it after a reset too.
  for (int j = 0; j < robot_->joint_count() && !at_start; ++j) {
    const double voltage = simulation_->setup().drives[j].supply.voltage;
    if (voltage != voltages[j])
      plain.emplace_back("drive." + robot_->joint_names[j] + ".supply.voltage", voltage);
  }
  if (at_start) {
    if (find_value(plain, "controller.kind") != nullptr) drop_loaded_controller_events();
    // An action is something that happened to this run, and no part of how the next one starts.
    const auto acts = std::ranges::stable_partition(
        plain, [](const auto& setting) { return !is_action(setting.first); });
    overlay(start_.settings, Settings(plain.begin(), acts.begin()));
    plain.erase(plain.begin(), acts.begin());
    if (!plain.empty()) simulation_->begin();
  }
  if (!plain.empty()) {
    timeline_.insert(timeline_.begin() + static_cast<std::ptrdiff_t>(applied_++),
                     {{simulation_->tick(), plain}, false});
  }
}

void Experiment::drop_loaded_controller_events() {
  for (Entry& entry : timeline_) {
    if (entry.loaded) drop_controller_keys(entry.event);
  }
  std::erase_if(timeline_, [](const Entry& entry) { return entry.event.settings.empty(); });
}

/// Applies the events that are still to come, without running, so that a bad one is refused early.
void Experiment::check_schedule() {
  if (applied_ == timeline_.size()) return;
  Experiment trial = without_own_controller();
  for (; trial.applied_ < timeline_.size(); ++trial.applied_) {
    const Event& event = timeline_[trial.applied_].event;
    trial.simulation_->skip_to(event.tick);
    try {
      trial.apply(event.settings);
    } catch (const InputError& error) {
      throw InputError("event at {} s: {}", to_seconds(event.tick), error.what());
    }
  }
}

Experiment Experiment::without_own_controller() {
  if (!is_own(simulation_->controller())) return *this;
  // Cloning a user's controller may be costly or impossible, so it is set aside for the copy.
  std::unique_ptr<Controller> own = simulation_->exchange_controller(std::make_unique<StandIn>());
  Experiment copy = *this;
  simulation_->exchange_controller(std::move(own));
  return copy;
}

void Experiment::schedule(double time, const Settings& settings) {
  if (!(time <= kLongestTime) || time < 0 || to_ticks(time) < simulation_->tick()) {
    throw InputError("an event at {} s: must be from now, {} s, to {:g} s", time,
                     simulation_->time(), kLongestTime);
  }
  const auto place = std::upper_bound(
      timeline_.begin() + static_cast<std::ptrdiff_t>(applied_), timeline_.end(), to_ticks(time),
      [](Tick tick, const Entry& entry) { return tick < entry.event.tick; });
  const auto added =
      timeline_.insert(place, {{to_ticks(time), spelled_out(settings, *robot_)}, true});
  try {
    check_schedule();
  } catch (...) {
    timeline_.erase(added);
    throw;
  }
}

void Experiment::set_controller(std::unique_ptr<Controller> controller) {
  if (is_own(controller.get())) {
    simulation_->set_controller(std::move(controller));
    if (!simulation_->has_begun()) drop_loaded_controller_events();
    return;
  }
  Settings settings = Parameters(*controller, "controller.").settings();
  settings.emplace_back("controller.kind", std::string(controller->kind()));
  set(settings);
}

void Experiment::remove_push(std::string_view name) {
  if (simulation_->has_begun())
    throw InputError("a push can be taken out only before the first tick");
  Simulation::Change change;
  change.setup = simulation_->setup();
  std::erase_if(change.setup.pushes, [&](const Push& push) { return push.name == name; });
  simulation_->apply(std::move(change));
  const std::string prefix = fmt::format("push.{}.", name);
  std::erase_if(start_.settings,
                [&](const auto& setting) { return setting.first.starts_with(prefix); });
}

std::vector<ParameterInfo> Experiment::parameters(std::string_view prefix) const {
  return describe_keys(*simulation_, run_settings_, prefix);
}

Value Experiment::get(std::string_view key) const {
  if (key == "model") {
    const Value* value = find_value(start_.settings, key);
    return value != nullptr ? *value : Value();
  }
  if (key == "controller") return get("controller.kind");
  if (key == "target") return simulation_->read("target_position");
  for (ParameterInfo& info : parameters(key)) {
    if (info.key == key) return std::move(info.value);
  }
  std::vector<std::string> known;
  for (ParameterInfo& info : parameters()) known.push_back(std::move(info.key));
  throw_unknown("key", key, known);
}

void Experiment::apply_due_events() {
  while (applied_ < timeline_.size() && timeline_[applied_].event.tick <= simulation_->tick()) {
    simulation_->begin();
    const Event& event = timeline_[applied_].event;
    try {
      apply(event.settings);
      ++applied_;
    } catch (const InputError& error) {
      throw InputError("event at {} s: {}", to_seconds(event.tick), error.what());
    }
  }
}

void Experiment::advance(Tick end, Log* log, TickObserver* observer) {
  while (simulation_->tick() < end) {
    apply_due_events();
    ran_own_controller_ = ran_own_controller_ || is_own(simulation_->controller());
    const Tick next = applied_ < timeline_.size() ? timeline_[applied_].event.tick : end;
    simulation_->advance(std::min(next, end), log, observer);
  }
}

void Experiment::run(double duration, Log& log, const LogOptions& options, TickObserver* observer,
                     const std::function<void()>& poll) {
  constexpr Tick kPollTicks = 2000;
  if (!(duration >= 0 && duration <= kLongestTime)) {
    throw InputError("duration = {}: must be from 0 to {:g} s", duration, kLongestTime);
  }
  const Tick end = simulation_->tick() + to_ticks(duration);
  log = simulation_->open_log(options, end);
  try {
    while (simulation_->tick() < end) {
      advance(std::min(end, simulation_->tick() + kPollTicks), &log, observer);
      if (poll && simulation_->tick() < end) poll();
    }
  } catch (...) {
    simulation_->close_log(log);
    throw;
  }
  simulation_->close_log(log);
}

Log Experiment::run(double duration, const LogOptions& options) {
  Log log;
  run(duration, log, options);
  return log;
}

const Measurement& Experiment::step(const Command& command) {
  apply_due_events();
  const Tick period = simulation_->control_period();
  simulation_->override_command(command);
  ran_own_controller_ = true;
  // After a run that stopped between control ticks, the command waits for the next one.
  advance(((simulation_->tick() + period - 1) / period + 1) * period);
  return measure();
}

void Experiment::reset() {
  const auto leaves_no_setting = [](const auto& setting) {
    return is_action(setting.first) || setting.first.starts_with("push.") ||
           setting.first.starts_with("body.");
  };
  Experiment fresh = without_own_controller();
  for (const Entry& entry : timeline_) {
    if (entry.scheduled) continue;
    Settings kept = entry.event.settings;
    std::erase_if(kept, leaves_no_setting);
    overlay(fresh.start_.settings, kept);
  }
  // An edit of a controller or target that a scheduled event had put in needs that one's kind.
  for (const std::string part : {"controller.", "target."}) {
    const auto edits_part = [&](const Entry& entry) {
      return !entry.scheduled && any_key(entry.event.settings, [&](const std::string& key) {
        return key.starts_with(part);
      });
    };
    if (std::ranges::none_of(timeline_, edits_part)) continue;
    if (part == "controller." && is_own(simulation_->controller())) continue;
    const Value* kind = find_value(fresh.start_.settings, part + "kind");
    if (kind != nullptr && *kind == get(part + "kind")) continue;
    Settings present;
    for (const ParameterInfo& info : parameters(part)) present.emplace_back(info.key, info.value);
    overlay(fresh.start_.settings, present);
  }
  std::erase_if(fresh.timeline_, [](const Entry& entry) { return !entry.scheduled; });
  fresh.ran_own_controller_ = false;
  fresh.build();
  if (is_own(simulation_->controller())) {
    fresh.simulation_->set_controller(simulation_->exchange_controller(nullptr));
  }
  *this = std::move(fresh);
}

Scenario Experiment::scenario(bool without_own_controller) const {
  if (!without_own_controller && (ran_own_controller_ || is_own(simulation_->controller()))) {
    throw InputError(
        "this run uses your own controller or step(), which a scenario file cannot hold");
  }
  Scenario scenario = start_;
  for (const Entry& entry : timeline_) {
    Event& event = scenario.events.emplace_back(Event{entry.event.tick, {}});
    overlay(event.settings, entry.event.settings);
  }
  if (simulation_->tick() > 0) overlay(scenario.settings, {{"duration", simulation_->time()}});
  return scenario;
}

void Experiment::archive_scenario(Archive& archive) {
  std::string layout = Simulation::archive_layout();
  archive(layout);
  if (layout != Simulation::archive_layout()) {
    throw InputError(
        "this state was saved by another build of drivetwin; save scenarios, not pickles");
  }
  std::string model;
  if (!archive.loading()) model = to_binary(*start_.model);
  archive(model, start_.source, start_.settings, timeline_, applied_, ran_own_controller_, notes_);
  if (archive.loading()) start_.model = from_binary(model);
}

std::string Experiment::to_bytes() const {
  // Saving changes nothing, but it shares its code with restoring.
  auto& self = const_cast<Experiment&>(*this);  // NOLINT(*-const-cast)
  Archive archive;
  self.archive_scenario(archive);
  std::vector<std::string> joints = robot_->joint_names;
  archive(joints, *self.simulation_);
  return archive.bytes();
}

Experiment Experiment::from_bytes(std::string_view bytes,
                                  std::unique_ptr<Controller> own_controller) {
  Archive archive(bytes);
  Experiment restored;
  restored.archive_scenario(archive);
  std::vector<std::string> joints;
  archive(joints);
  restored.robot_ = std::make_shared<Robot>(restored.start_.model, joints);
  const std::size_t applied = restored.applied_;
  restored.build();
  for (; restored.applied_ < applied; ++restored.applied_) {
    const Event& event = restored.timeline_[restored.applied_].event;
    restored.simulation_->skip_to(event.tick);
    restored.apply(event.settings);
  }
  if (own_controller) restored.simulation_->set_controller(std::move(own_controller));
  archive(*restored.simulation_);
  return restored;
}

}  // namespace drivetwin
