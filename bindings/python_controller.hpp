#pragma once

#include <memory>
#include <optional>

#include "drivetwin/core/controller.hpp"
#include "measurement.hpp"

namespace drivetwin::python {

/// Fills a cleared `command` from a `drivetwin.Command` or from joint torques.
void read_command(py::handle source, Command& command);

/// The simulated time of the call of a Python controller that this thread is in, if any.
std::optional<double> time_of_present_call();

/// A Python callable as a controller. It takes the GIL itself, so any thread may use it.
class PythonController final : public Controller {
 public:
  explicit PythonController(py::object callable);
  ~PythonController() override;
  PythonController(const PythonController&) = delete;
  PythonController& operator=(const PythonController&) = delete;

  [[nodiscard]] std::unique_ptr<Controller> clone() const override;
  void prepare(RobotModel& model, double period) override;
  void reset(const Measurement& m) override;
  void update(const Measurement& m, Command& command) override;

  [[nodiscard]] const py::object& callable() const { return python_->callable; }

 private:
  struct Objects {
    py::object callable;
    MeasurementSource measurements;
  };

  py::object call(py::handle function, const Measurement& m);

  std::optional<Objects> python_;  // optional, so that they can be let go with the GIL held
};

}  // namespace drivetwin::python
