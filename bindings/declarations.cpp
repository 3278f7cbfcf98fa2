// Drives, built-in controllers, trajectories and scenarios: the things that are made of keys.
#include <pybind11/stl.h>

#include <memory>

#include "conversions.hpp"
#include "drivetwin/core/mujoco.hpp"
#include "drivetwin/experiments/experiment.hpp"
#include "drivetwin/experiments/list_entries.hpp"
#include "drivetwin/experiments/registry.hpp"
#include "drivetwin/experiments/scenario.hpp"

namespace drivetwin::python {
namespace {

std::unique_ptr<Drive> clone(const Drive& drive) { return std::make_unique<Drive>(drive); }
auto clone(const auto& owner) { return owner.clone(); }

template <class Owner>
py::class_<Owner> bind_declared(py::module_& module, const char* name) {
  return py::class_<Owner>(module, name)
      .def("parameters", [](Owner& owner) { return to_python(Parameters(owner).describe()); })
      .def("get",
           [](Owner& owner, std::string_view key) { return to_python(Parameters(owner).get(key)); })
      .def("changed", [](const Owner& owner, const py::dict& values) {
        auto copy = clone(owner);
        const Parameters parameters(*copy);
        for (const auto& [key, value] : to_settings(values)) set_key(parameters, key, value);
        return copy;
      });
}

void bind_drive(py::module_& module) {
  bind_declared<Drive>(module, "Drive")
      .def(py::init<>())
      .def("ideal", &Drive::ideal)
      .def("validate", [](const Drive& drive) { drive.validate(); })
      .def("save", [](const Drive& drive, const std::string& path) { save_drive(drive, path); })
      .def_property_readonly("reflected_inertia", &Drive::reflected_inertia)
      .def_property_readonly("torque_constant",
                             [](const Drive& drive) { return drive.motor.torque_constant(); });
  module.def("load_drive", [](std::string_view name, const py::dict& overrides) {
    return load_drive(name, to_settings(overrides));
  });
}

/// `address` is the `_address` of a mujoco.MjModel, or zero.
Scenario make_scenario(const py::dict& settings, std::uintptr_t address) {
  Scenario scenario;
  scenario.settings = to_settings(settings);
  if (address != 0) {
    const MujocoGuard guard;
    scenario.model = share_model(mj_copyModel(nullptr, reinterpret_cast<const mjModel*>(address)));
  }
  return scenario;
}

std::vector<std::string> keys_of(const Scenario& scenario) {
  std::vector<std::string> keys;
  for (const auto& setting : scenario.settings) keys.push_back(setting.first);
  for (const Event& event : scenario.events) {
    for (const auto& setting : event.settings) keys.push_back(setting.first);
  }
  return keys;
}

py::object description_of(const Scenario& scenario) {
  Value description = std::string();
  for (const auto& [key, value] : scenario.settings) {
    if (key == "description") description = value;
  }
  return to_python(description);
}

void bind_scenario(py::module_& module) {
  py::class_<Scenario>(module, "Scenario")
      .def(py::init(&make_scenario))
      .def_property_readonly("description", &description_of)
      .def("keys", &keys_of)
      .def("save", [](const Scenario& scenario, const std::string& path) {
        save_scenario(scenario, path);
      });
  module.def("load_scenario", [](std::string_view name, const py::dict& overrides) {
    return load_scenario(name, to_settings(overrides));
  });
  module.def("bundled_directory", [] { return bundled_directory().string(); });
  module.def("bundled_scenarios", &bundled_scenarios);
  module.def("bundled_drives", &bundled_drives);
  module.def("index_of", &index_of);
}

template <class... Owners>
py::list defaults() {
  py::list all;
  ([&](Owners owner) { all += to_python(Parameters(owner).describe()); }({}), ...);
  return all;
}

void bind(py::module_& module) {
  module.def("scenario_declarations", &defaults<RunSettings, Options>);
  module.def("surface_declarations", &defaults<Surface>);
  module.def("push_declarations", &defaults<Push>);
  bind_drive(module);
  bind_scenario(module);
  bind_declared<Controller>(module, "Controller");
  bind_declared<Trajectory>(module, "Trajectory");
  module.def("make_controller", &make_controller);
  module.def("make_trajectory", &make_trajectory);
  module.def("controller_kinds", &controller_kinds);
  module.def("trajectory_kinds", &trajectory_kinds);
}

const Topic kTopic(bind);

}  // namespace
}  // namespace drivetwin::python
