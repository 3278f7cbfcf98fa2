#include <vector>

#include "drivetwin/core/clock.hpp"
#include "drivetwin/core/error.hpp"
#include "drivetwin/core/mujoco.hpp"
#include "topic.hpp"

namespace drivetwin::python {
namespace {

std::vector<Topic::Bind>& topics() {
  static std::vector<Topic::Bind> all;
  return all;
}

template <class Error>
void bind_error(py::module_& module, const char* name, PyObject* base, const char* meaning) {
  const py::object type = py::register_exception<Error>(module, name, base);
  type.attr("__module__") = "drivetwin";
  type.attr("__doc__") = meaning;
}

void check_mujoco_version() {
  if (mj_version() == mjVERSION_HEADER) return;
  throw py::import_error(fmt::format("drivetwin was built for MuJoCo {} but found {}; reinstall it",
                                     mjVERSION_HEADER, mj_version()));
}

}  // namespace

Topic::Topic(Bind bind) noexcept { topics().push_back(bind); }

PYBIND11_MODULE(_core, module) {
  check_mujoco_version();
  module.attr("__version__") = DRIVETWIN_VERSION;
  module.attr("TICK_RATE") = kTickRate;
  bind_error<InputError>(module, "InputError", PyExc_ValueError, "Bad input. Nothing has changed.");
  bind_error<DivergenceError>(module, "DivergenceError", PyExc_RuntimeError,
                              "The numbers stopped being finite. `log` holds the samples so far.");
  bind_error<MujocoError>(module, "MujocoError", PyExc_RuntimeError, "An error inside MuJoCo.");
  for (const Topic::Bind bind : topics()) bind(module);
}

}  // namespace drivetwin::python
