// The observers and compensators that a controller written in Python can use.
#include <pybind11/stl.h>

#include <string>
#include <tuple>
#include <utility>

#include "conversions.hpp"
#include "drivetwin/controllers/parts/disturbance_observer.hpp"
#include "drivetwin/controllers/parts/friction_compensation.hpp"
#include "drivetwin/controllers/parts/motor_estimator.hpp"
#include "measurement.hpp"

namespace drivetwin::python {
namespace {

/// Python has no `prepare` step: the part is prepared by the first measurement that it is given,
/// and again when its parameters, the model or the period have changed.
template <class Part>
class Standalone {
 public:
  /// The running state, whether parameters have changed since, and the model's joint count.
  using State = std::tuple<py::bytes, bool, Eigen::Index>;

  Part part;

  [[nodiscard]] Standalone changed(const py::dict& values) const {
    Standalone copy = *this;
    Parameters(copy.part).set(to_settings(values));
    copy.edited_ = true;
    return copy;
  }

  py::array update(const KeptMeasurement& m) {
    if (m.measured_position.size() != joints_) reset();
    if (!m.model_owner.is(model_) || m.period != period_) prepare(m);
    if (!saved_.empty()) {
      Archive archive(saved_);
      part.archive(archive);
      saved_.clear();
    }
    if (std::exchange(edited_, false)) prepare(m);
    return to_array(part.update(m));
  }

  void reset() {
    part.reset();
    saved_.clear();
  }

  State state() {
    Archive archive;
    if (model_) part.archive(archive);
    return {py::bytes(saved_.empty() ? archive.bytes() : saved_), edited_, joints_};
  }

  void restore(const State& state) {
    std::tie(saved_, edited_, joints_) = state;
    if (saved_.empty()) return;
    Archive archive(saved_);
    part.archive(archive);
  }

 private:
  void prepare(const KeptMeasurement& m) {
    part.prepare(*m.model, m.period);
    model_ = m.model_owner;
    period_ = m.period;
    joints_ = m.measured_position.size();
  }

  py::object model_;
  double period_ = 0;
  Eigen::Index joints_ = 0;
  bool edited_ = false;
  std::string saved_;  // to restore again after `prepare`, which restarts what it caches
};

template <class Part>
py::class_<Standalone<Part>> bind_part(py::module_& module, const char* name) {
  using Self = Standalone<Part>;
  return py::class_<Self>(module, name)
      .def(py::init<>())
      .def("parameters", [](Self& self) { return to_python(Parameters(self.part).describe()); })
      .def("get", [](Self& self,
                     std::string_view key) { return to_python(Parameters(self.part).get(key)); })
      .def("changed", &Self::changed)
      .def("update", &Self::update)
      .def("reset", &Self::reset)
      .def("state", &Self::state)
      .def("restore", &Self::restore);
}

template <class Part>
auto reading(const Vector& (Part::*values)() const) {
  return [values](const Standalone<Part>& self) { return to_array((self.part.*values)()); };
}

auto of_each_motor(double (MotorFit::*figure)() const) {
  return [figure](const Standalone<MotorEstimator>& self) {
    List values;
    for (const MotorFit& fit : self.part.fits()) values.push_back((fit.*figure)());
    return to_array(values.data(), std::ssize(values));
  };
}

void bind(py::module_& module) {
  bind_part<DisturbanceObserver>(module, "DisturbanceObserver")
      .def("estimate", reading(&DisturbanceObserver::estimate))
      .def("total", reading(&DisturbanceObserver::total));
  bind_part<FrictionCompensation>(module, "FrictionCompensation");
  bind_part<MotorEstimator>(module, "MotorEstimator")
      .def("probe_current", reading(&MotorEstimator::probe_current))
      .def("inductance_d", of_each_motor(&MotorFit::inductance_d))
      .def("inductance_q", of_each_motor(&MotorFit::inductance_q))
      .def("flux_linkage", of_each_motor(&MotorFit::flux_linkage));
}

const Topic kTopic(bind);

}  // namespace
}  // namespace drivetwin::python
