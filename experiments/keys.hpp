#pragma once

// What the dotted keys of a scenario mean. experiment.hpp lists them.

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "drivetwin/engine/simulation.hpp"
#include "drivetwin/experiments/run_settings.hpp"

namespace drivetwin {

inline constexpr std::string_view kDefaultController = "impedance";

/// Null if the key is not there.
const Value* find_value(const Settings& settings, std::string_view key);
/// The NAME of `section.NAME.rest`, or InputError.
std::string name_in(const std::string& key);
/// The value as text, or InputError.
const std::string& text_of(std::string_view key, const Value& value);

/// The same settings without shorthands, and with each key that replaces a whole part (a kind or
/// a preset) before the keys that edit that part.
Settings normalised(const Settings& settings);

/// Puts `later` over `settings`, and drops what it makes void, such as the gains of a controller
/// that it replaces by another kind.
void overlay(Settings& settings, const Settings& later);

/// Keys that do something at a moment, and leave no setting behind.
bool is_action(std::string_view key);

/// A set of changes, worked out on copies, so that nothing has happened if a key is refused.
class Edit {
 public:
  /// `simulation` is null while the first setup is being made.
  Edit(const Robot& robot, Setup setup, RunSettings run, const Simulation* simulation);

  /// The settings must be spelled out.
  void set(const Settings& settings);

  Simulation::Change change;
  RunSettings run_settings;
  std::vector<std::function<void(Simulation&)>> actions;
  Settings applied;  // as given, but with the whole list in place of each `KEY[i]`

 private:
  void set(const std::string& key, const Value& value);
  void assign(const Parameters& parameters, const std::string& key, const Value& value);
  void set_drive(const std::string& key, const Value& value);
  void set_controller(const std::string& key, const Value& value);
  void set_target(const std::string& key, const Value& value);
  void set_push(const std::string& key, const Value& value);
  void set_body(const std::string& key, const Value& value);
  void add_action(const std::string& key, const Value& value);
  void finish_pushes();

  const Robot& robot_;
  const Simulation* simulation_;
  double now_;
  std::vector<std::optional<Parameters>> drive_parameters_;  // made when first needed
  std::vector<std::string> edited_pushes_;
};

/// Declarations and values of the keys that start with `prefix`.
std::vector<ParameterInfo> describe_keys(const Simulation& simulation, RunSettings run,
                                         std::string_view prefix);

}  // namespace drivetwin
