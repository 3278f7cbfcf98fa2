#include <pybind11/stl.h>

#include <memory>
#include <string>

#include "conversions.hpp"
#include "python_controller.hpp"
#include "session.hpp"

namespace drivetwin::python {
namespace {

using Claim = Session::Claim;

std::unique_ptr<Session> start(Scenario scenario) {
  const py::gil_scoped_release released;
  return std::make_unique<Session>(Experiment(std::move(scenario)));
}

std::unique_ptr<Session> restore(std::string_view bytes, const py::object& callable) {
  auto controller = callable.is_none() ? nullptr : std::make_unique<PythonController>(callable);
  return std::make_unique<Session>(Experiment::from_bytes(bytes, std::move(controller)));
}

/// Shows the garbage collector the user's controller, which may refer back to its simulation.
void let_cycles_be_collected(PyHeapTypeObject* heap_type) {
  PyTypeObject& type = heap_type->ht_type;
  type.tp_flags |= Py_TPFLAGS_HAVE_GC;
  type.tp_traverse = [](PyObject* self, visitproc visit, void* arg) {
    Py_VISIT(Py_TYPE(self));
    if (py::detail::is_holder_constructed(self)) {
      Py_VISIT(py::handle(self).cast<const Session&>().idle_callable().ptr());
    }
    return 0;
  };
}

py::object own_controller(Session& session) {
  {
    const Claim idle(session);
  }
  const py::handle callable = session.idle_callable();
  return callable ? py::reinterpret_borrow<py::object>(callable) : py::none();
}

py::bytes saved_model(Session& session) {
  const Claim experiment(session);
  const mjModel& model = experiment->simulation().mujoco_model();
  std::string bytes(mj_sizeModel(&model), '\0');
  const MujocoGuard guard;
  mj_saveModel(&model, nullptr, bytes.data(), static_cast<int>(bytes.size()));
  return bytes;
}

void bind_editing(py::class_<Session>& type) {
  type.def("set", [](Session& s, const py::dict& values) { Claim(s)->set(to_settings(values)); })
      .def("schedule",
           [](Session& s, double time, const py::dict& values) {
             Claim(s)->schedule(time, to_settings(values));
           })
      .def("remove_push", [](Session& s, std::string_view name) { Claim(s)->remove_push(name); })
      .def("set_own_controller", [](Session& s, const py::object& callable) {
        Claim(s)->set_controller(std::make_unique<PythonController>(callable));
      });
}

void bind_reading(py::class_<Session>& type) {
  type.def("get", [](Session& s, std::string_view key) { return to_python(Claim(s)->get(key)); })
      .def("parameters",
           [](Session& s, std::string_view prefix) {
             return to_python(Claim(s)->parameters(prefix));
           })
      .def("read",
           [](Session& s, std::string_view channel) {
             const List values = Claim(s)->simulation().read(channel);
             return to_array(values.data(), std::ssize(values));
           })
      .def("own_controller", &own_controller)
      .def("has_begun", [](Session& s) { return Claim(s)->simulation().has_begun(); })
      .def("time", &Session::time)
      .def("notes", [](Session& s) { return Claim(s)->notes(); })
      .def("joint_names",
           [](Session& s) { return Claim(s)->simulation().believed_model().joint_names(); })
      .def("scenario", [](Session& s, bool partial) { return Claim(s)->scenario(partial); })
      .def("saved_model", &saved_model)
      .def("copy_state_to", [](Session& s, std::uintptr_t data) {
        Claim(s)->simulation().copy_state_to(*reinterpret_cast<mjData*>(data));
      });
}

void bind(py::module_& module) {
  py::class_<Session> type(module, "Session", py::custom_type_setup(let_cycles_be_collected));
  type.def(py::init(&start))
      .def("run",
           [](Session& s, double duration, Log& log, double rate, std::vector<std::string> channels,
              bool interruptible) {
             s.run(duration, log, {rate, std::move(channels)}, interruptible);
           })
      .def("step", &Session::step)
      .def("measure", &Session::measure)
      .def("reset", &Session::reset)
      .def("copy", [](Session& s) { return std::make_unique<Session>(*Claim(s)); })
      .def("to_bytes", [](Session& s) { return py::bytes(Claim(s)->to_bytes()); })
      .def_static("from_bytes", &restore);
  bind_editing(type);
  bind_reading(type);
}

const Topic kTopic(bind);

}  // namespace
}  // namespace drivetwin::python
