// What sweeps, comparisons and tuning are built on.
#include <pybind11/stl.h>

#include <memory>

#include "conversions.hpp"
#include "drivetwin/core/mujoco.hpp"
#include "drivetwin/experiments/batch.hpp"
#include "drivetwin/experiments/demanded_impedance.hpp"
#include "drivetwin/experiments/files.hpp"
#include "drivetwin/experiments/model_file.hpp"
#include "guarded_experiment.hpp"
#include "python_controller.hpp"

namespace drivetwin::python {
namespace {

/// A self-contained scenario that many trials share, and that can be pickled.
struct Base {
  std::shared_ptr<const Scenario> scenario;
};

py::bytes save(const Base& base) {
  Scenario scenario = *base.scenario;
  std::string model = to_binary(*scenario.model);
  Archive archive;
  archive(scenario.source, scenario.settings, scenario.events, model);
  return archive.bytes();
}

Base restore(const py::bytes& saved) {
  const std::string bytes = saved;
  Archive archive(bytes);
  Scenario scenario;
  std::string model;
  archive(scenario.source, scenario.settings, scenario.events, model);
  scenario.model = from_binary(model);
  return {std::make_shared<const Scenario>(std::move(scenario))};
}

/// From a `Job`: base, settings, traced.
Trial to_trial(py::handle job) {
  const auto fields = py::reinterpret_borrow<py::tuple>(job);
  return {fields[0].cast<const Base&>().scenario, to_settings(fields[1]), fields[2].cast<bool>()};
}

py::tuple to_tuple(const Verdict& verdict) {
  List metrics;
  for (const Metric& metric : kMetrics) metrics.push_back(verdict.metrics.*metric.value);
  py::object trace = py::none();
  if (!verdict.trace.empty()) {
    trace = py::array_t<double>({std::ssize(verdict.trace), std::ssize(verdict.trace[0])},
                                verdict.trace[0].data());
  }
  return py::make_tuple(Verdict::kOutcomeNames[static_cast<int>(verdict.outcome)], verdict.reason,
                        metrics, trace);
}

std::unique_ptr<Batch> start(const py::list& jobs, unsigned workers) {
  std::vector<Trial> trials;
  trials.reserve(jobs.size());
  for (const py::handle job : jobs) trials.push_back(to_trial(job));
  return std::make_unique<Batch>(std::move(trials), workers);
}

py::list collect(Batch& batch, int milliseconds) {
  Batch::Finished finished;
  {
    const py::gil_scoped_release released;
    finished = batch.collect(std::chrono::milliseconds(milliseconds));
  }
  py::list all;
  for (const auto& [index, verdict] : finished) {
    all.append(py::make_tuple(index, to_tuple(verdict)));
  }
  return all;
}

py::tuple run_with(const py::tuple& job, const py::object& controller) {
  const auto poll = [] {
    const MujocoGuard::Pause pause;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  };
  return to_tuple(run_trial(to_trial(job), poll, std::make_unique<PythonController>(controller)));
}

py::dict settings_of(const Scenario& scenario) {
  py::dict settings;
  for (const auto& [key, value] : scenario.settings) settings[py::str(key)] = to_python(value);
  return settings;
}

py::object demand_of(GuardedExperiment& guarded) {
  const auto demand = demanded_impedance(GuardedExperiment::Claim(guarded)->simulation());
  if (!demand) return py::none();
  return py::make_tuple(to_matrix_array(demand->inertia), to_matrix_array(demand->damping),
                        to_matrix_array(demand->stiffness));
}

void bind(py::module_& module) {
  py::list metrics;
  for (const Metric& metric : kMetrics) {
    metrics.append(py::make_tuple(metric.name, metric.unit, metric.description));
  }
  module.attr("METRICS") = metrics;
  module.attr("MOST_RUNS") = kMostTrials;

  py::class_<Base>(module, "Base")
      .def(py::init([](const Scenario& scenario) {
        return Base{std::make_shared<const Scenario>(self_contained(scenario))};
      }))
      .def("scenario", [](const Base& base) { return *base.scenario; })
      .def(py::pickle(&save, &restore));
  py::class_<Batch>(module, "Batch")
      .def(py::init(&start))
      .def("collect", &collect)
      .def("stop", &Batch::stop);
  module.def("run_with", &run_with);
  module.def("changed", [](const Scenario& scenario, const py::dict& settings) {
    return changed(scenario, to_settings(settings));
  });
  module.def("settings_of", &settings_of);
  module.def("demanded_impedance", &demand_of);
  module.def("write_atomically", [](const std::string& path, std::string_view content) {
    write_atomically(path, content);
  });
}

const Topic kTopic(bind);

}  // namespace
}  // namespace drivetwin::python
