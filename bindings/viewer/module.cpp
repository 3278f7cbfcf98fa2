// drivetwin._viewer: apart from the core, so that users without a display never load OpenGL.

#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <array>
#include <optional>

#include "drivetwin/viewer/app.hpp"
#include "drivetwin/viewer/film.hpp"
#include "guarded_experiment.hpp"

namespace drivetwin::python {
namespace {

void check_signals() {
  const py::gil_scoped_acquire gil;
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

/// Ctrl-C or sys.exit() in a user's controller is no failure to show, but a wish to leave.
void pass_on_interrupts(const std::exception_ptr& thrown) {
  try {
    std::rethrow_exception(thrown);
  } catch (const py::error_already_set& error) {
    const py::gil_scoped_acquire gil;
    if (!error.matches(PyExc_Exception)) throw;
  } catch (const std::exception&) {
    return;
  }
}

ViewOptions make_options(int width, int height, bool paused, const std::string& quality,
                         std::filesystem::path directory) {
  ViewOptions options{
      width, height, paused, {}, std::move(directory), check_signals, pass_on_interrupts};
  const int level = index_of("quality", quality, {"auto", "plain", "smooth", "full"});
  if (level > 0) options.quality = static_cast<Quality>(level - 1);
  return options;
}

/// The window a frame at a time, for scripts that work it with the mouse: tests and pictures.
class Window {
 public:
  Window(GuardedExperiment& guarded, const ViewOptions& options) {
    claim_.emplace(guarded);
    app_.emplace(std::make_unique<viewer::LiveRun>(**claim_), options);
  }

  viewer::App& app() { return app_.value(); }
  const viewer::Show& show() { return *app().desk().show; }
  void close() {
    app_.reset();
    claim_.reset();
  }

 private:
  std::optional<GuardedExperiment::Claim> claim_;
  std::optional<viewer::App> app_;
};

void bind_window(py::module_& module) {
  py::class_<Window>(module, "Window")
      .def(py::init<GuardedExperiment&, const ViewOptions&>(), py::keep_alive<1, 2>())
      .def("frame", [](Window& window, double seconds) { return window.app().frame(seconds); })
      .def("drop", [](Window& window, const std::string& file) { window.app().drop(file); })
      .def("close", &Window::close)
      .def("pixel",
           [](Window& window, const std::array<double, 3>& point, int arm) {
             const viewer::Pixel pixel = window.app().scene().pixel(Vector3(point.data()), arm);
             return std::pair(pixel.x(), pixel.y());
           })
      .def("read",
           [](Window& window, std::string_view channel, int arm) {
             if (arm < 0 || arm >= window.show().arm_count()) throw py::index_error("no such arm");
             return window.show().simulation(arm).read(channel);
           })
      .def("state", [](Window& window) {
        using py::literals::operator""_a;
        const viewer::Desk& desk = window.app().desk();
        return py::dict("title"_a = desk.show->title, "time"_a = desk.show->time(),
                        "paused"_a = desk.show->paused, "arms"_a = desk.show->arm_count(),
                        "dragging"_a = desk.live != nullptr && desk.live->is_dragging(),
                        "notice"_a = desk.notice, "error"_a = desk.error);
      });
}

/// It must end while its OpenGL context is current, which garbage collection would not see to.
struct Film {
  std::optional<viewer::Film> film;
};

void bind_film(py::module_& module) {
  py::class_<Film>(module, "Film")
      .def(py::init([](const Scenario& scenario, const Log& log, int width, int height) {
        auto made = std::make_unique<Film>();
        made->film.emplace(scenario, to_table(log), width, height);
        return made;
      }))
      .def("close", [](Film& self) { self.film.reset(); })
      .def("picture", [](Film& self, double time) {
        const std::vector<unsigned char> pixels = self.film.value().picture(time);
        return py::bytes(reinterpret_cast<const char*>(pixels.data()), pixels.size());
      });
}

}  // namespace

PYBIND11_MODULE(_viewer, module) {
  py::class_<ViewOptions>(module, "Options").def(py::init(&make_options));
  module.def("view", [](GuardedExperiment& guarded, const ViewOptions& options) {
    const GuardedExperiment::Claim experiment(guarded);
    const py::gil_scoped_release released;
    view(*experiment, options);
  });
  module.def("replay", &replay, py::call_guard<py::gil_scoped_release>());
  bind_window(module);
  bind_film(module);
}

}  // namespace drivetwin::python
