#include "python_controller.hpp"

#include <pybind11/gil_safe_call_once.h>

#include <array>
#include <utility>

#include "conversions.hpp"
#include "drivetwin/core/mujoco.hpp"

namespace drivetwin::python {
namespace {

struct Field {
  const char* name;
  Vector Command::* values;
  bool optional;
};

constexpr std::array<Field, 8> kFields{{
    {"position", &Command::position, false},
    {"velocity", &Command::velocity, false},
    {"stiffness", &Command::stiffness, false},
    {"damping", &Command::damping, false},
    {"torque", &Command::torque, false},
    {"current_d", &Command::current_d, true},
    {"voltage", &Command::voltage, true},
    {"voltage_d", &Command::voltage_d, true},
}};

/// The Python class and its attributes' names, looked up once.
struct CommandType {
  CommandType() : type(py::module_::import("drivetwin.command").attr("Command")) {
    for (std::size_t i = 0; i < kFields.size(); ++i) {
      names[i] = py::reinterpret_steal<py::object>(PyUnicode_InternFromString(kFields[i].name));
    }
  }

  py::object type;
  std::array<py::object, kFields.size()> names;
};

/// Holds the GIL, and gives MuJoCo's errors back to Python's own handler.
struct InPython {
  py::gil_scoped_acquire gil;
  MujocoGuard::Pause pause;
};

thread_local std::optional<double> present_call;

}  // namespace

std::optional<double> time_of_present_call() { return present_call; }

void read_command(py::handle source, Command& command) {
  PYBIND11_CONSTINIT static py::gil_safe_call_once_and_store<CommandType> storage;
  const CommandType& python =
      storage.call_once_and_store_result([] { return CommandType(); }).get_stored();
  if (!PyObject_TypeCheck(source.ptr(), reinterpret_cast<PyTypeObject*>(python.type.ptr()))) {
    read_numbers(source, command.torque, "torque");
    return;
  }
  for (std::size_t i = 0; i < kFields.size(); ++i) {
    const py::object value = source.attr(python.names[i]);
    const Field& field = kFields[i];
    if (!value.is_none()) read_numbers(value, command.*field.values, field.name, field.optional);
  }
  if (source.attr(python.names[0]).is_none() && !command.stiffness.isZero(0)) {
    throw InputError("a Command with stiffness needs a position to pull towards");
  }
}

PythonController::PythonController(py::object callable)
    : python_(Objects{std::move(callable), {}}) {}

PythonController::~PythonController() {
  const InPython scope;
  python_.reset();
}

std::unique_ptr<Controller> PythonController::clone() const {
  const InPython scope;
  auto copy =
      std::make_unique<PythonController>(py::module_::import("copy").attr("deepcopy")(callable()));
  copy->python_->measurements = python_->measurements;
  return copy;
}

void PythonController::prepare(RobotModel& model, double /*period*/) {
  const InPython scope;
  python_->measurements.use_model(model);
}

py::object PythonController::call(py::handle function, const Measurement& m) {
  const py::object kept = python_->measurements.keep(m);
  const std::optional<double> outer_call = std::exchange(present_call, m.time);
  PyObject* result = PyObject_CallOneArg(function.ptr(), kept.ptr());
  present_call = outer_call;
  if (result == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(result);
}

void PythonController::reset(const Measurement& m) {
  const InPython scope;
  const py::object start = py::getattr(callable(), "reset", py::none());
  if (!start.is_none()) call(start, m);
}

void PythonController::update(const Measurement& m, Command& command) {
  const InPython scope;
  const py::object result = call(callable(), m);
  try {
    read_command(result, command);
  } catch (const InputError& error) {
    throw InputError("the controller must return joint torques or a Command, but at {:g} s: {}",
                     m.time, error.what());
  }
}

}  // namespace drivetwin::python
