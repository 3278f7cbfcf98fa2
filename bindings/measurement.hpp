#pragma once

#include <array>

#include "drivetwin/core/measurement.hpp"
#include "drivetwin/core/robot_model.hpp"
#include "topic.hpp"

namespace drivetwin::python {

/// Python's `Measurement`. It owns all that it points to, so it may be kept for ever.
struct KeptMeasurement : Measurement {
  py::object model_owner;
};

/// Makes Python `Measurement`s, reusing the memory of those that Python has let go.
class MeasurementSource {
 public:
  /// Later measurements get a copy of this model.
  void use_model(const RobotModel& model);
  py::object keep(const Measurement& m);

 private:
  struct Slot {
    py::object object;
    KeptMeasurement* measurement = nullptr;
  };

  py::object model_owner_;
  RobotModel* model_ = nullptr;
  std::array<Slot, 2> slots_;  // `m = sim.step(...)` holds one while the next is made
  std::size_t next_ = 0;
};

}  // namespace drivetwin::python
