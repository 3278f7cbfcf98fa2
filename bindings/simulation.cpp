#include <pybind11/stl.h>

#include <memory>
#include <string>

#include "conversions.hpp"
#include "guarded_experiment.hpp"
#include "python_controller.hpp"

namespace drivetwin::python {
namespace {

using Claim = GuardedExperiment::Claim;

std::unique_ptr<GuardedExperiment> start(Scenario scenario) {
  const py::gil_scoped_release released;
  return std::make_unique<GuardedExperiment>(Experiment(std::move(scenario)));
}

std::unique_ptr<GuardedExperiment> restore(std::string_view bytes, const py::object& callable) {
  auto controller = callable.is_none() ? nullptr : std::make_unique<PythonController>(callable);
  return std::make_unique<GuardedExperiment>(Experiment::from_bytes(bytes, std::move(controller)));
}

/// Shows the garbage collector the user's controller, which may refer back to its simulation.
void let_cycles_be_collected(PyHeapTypeObject* heap_type) {
  PyTypeObject& type = heap_type->ht_type;
  type.tp_flags |= Py_TPFLAGS_HAVE_GC;
  type.tp_traverse = [](PyObject* self, visitproc visit, void* arg) {
    Py_VISIT(Py_TYPE(self));
    if (py::detail::is_holder_constructed(self)) {
      Py_VISIT(py::handle(self).cast<const GuardedExperiment&>().idle_callable().ptr());
    }
    return 0;
  };
}

py::object own_controller(GuardedExperiment& guarded) {
  {
    const Claim idle(guarded);
  }
  const py::handle callable = guarded.idle_callable();
  return callable ? py::reinterpret_borrow<py::object>(callable) : py::none();
}

py::bytes saved_model(GuardedExperiment& guarded) {
  const Claim experiment(guarded);
  const mjModel& model = experiment->simulation().mujoco_model();
  std::string bytes(mj_sizeModel(&model), '\0');
  const MujocoGuard guard;
  mj_saveModel(&model, nullptr, bytes.data(), static_cast<int>(bytes.size()));
  return bytes;
}

void bind_editing(py::class_<GuardedExperiment>& type) {
  type.def("set",
           [](GuardedExperiment& s, const py::dict& values) { Claim(s)->set(to_settings(values)); })
      .def("schedule",
           [](GuardedExperiment& s, double time, const py::dict& values) {
             Claim(s)->schedule(time, to_settings(values));
           })
      .def("remove_push",
           [](GuardedExperiment& s, std::string_view name) { Claim(s)->remove_push(name); })
      .def("set_own_controller", [](GuardedExperiment& s, const py::object& callable) {
        Claim(s)->set_controller(std::make_unique<PythonController>(callable));
      });
}

void bind_reading(py::class_<GuardedExperiment>& type) {
  type.def("get",
           [](GuardedExperiment& s, std::string_view key) { return to_python(Claim(s)->get(key)); })
      .def("parameters",
           [](GuardedExperiment& s, std::string_view prefix) {
             return to_python(Claim(s)->parameters(prefix));
           })
      .def("read",
           [](GuardedExperiment& s, std::string_view channel) {
             const List values = Claim(s)->simulation().read(channel);
             return to_array(values.data(), std::ssize(values));
           })
      .def("sensor",
           [](GuardedExperiment& s, std::string_view name) {
             const List values = Claim(s)->simulation().sensor(name);
             return to_array(values.data(), std::ssize(values));
           })
      .def("own_controller", &own_controller)
      .def("has_begun", [](GuardedExperiment& s) { return Claim(s)->simulation().has_begun(); })
      .def("time", &GuardedExperiment::time)
      .def("notes", [](GuardedExperiment& s) { return Claim(s)->notes(); })
      .def("joint_names",
           [](GuardedExperiment& s) {
             return Claim(s)->simulation().believed_model().joint_names();
           })
      .def("scenario",
           [](GuardedExperiment& s, bool partial) { return Claim(s)->scenario(partial); })
      .def("saved_model", &saved_model)
      .def("copy_state_to", [](GuardedExperiment& s, std::uintptr_t data) {
        Claim(s)->simulation().copy_state_to(*reinterpret_cast<mjData*>(data));
      });
}

void bind(py::module_& module) {
  py::class_<GuardedExperiment> type(module, "GuardedExperiment",
                                     py::custom_type_setup(let_cycles_be_collected));
  type.def(py::init(&start))
      .def("run",
           [](GuardedExperiment& s, double duration, Log& log, double rate,
              std::vector<std::string> channels, bool interruptible) {
             s.run(duration, log, {rate, std::move(channels)}, interruptible);
           })
      .def("step", &GuardedExperiment::step)
      .def("measure", &GuardedExperiment::measure)
      .def("reset", &GuardedExperiment::reset)
      .def("copy",
           [](GuardedExperiment& s) { return std::make_unique<GuardedExperiment>(*Claim(s)); })
      .def("to_bytes", [](GuardedExperiment& s) { return py::bytes(Claim(s)->to_bytes()); })
      .def_static("from_bytes", &restore);
  bind_editing(type);
  bind_reading(type);
}

const Topic kTopic(bind);

}  // namespace
}  // namespace drivetwin::python
