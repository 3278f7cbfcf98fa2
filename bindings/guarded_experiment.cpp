#include "guarded_experiment.hpp"

#include <fmt/ranges.h>

#include <chrono>
#include <string>

#include "python_controller.hpp"

namespace drivetwin::python {
namespace {

/// Taking the GIL can mean a wait of 5 ms, so it is not done at every poll.
constexpr std::chrono::milliseconds kSignalInterval{50};

py::handle callable_of(const Experiment& experiment) {
  const auto* own = dynamic_cast<const PythonController*>(experiment.simulation().controller());
  return own == nullptr ? py::handle() : py::handle(own->callable());
}

/// An emergency stop was asked for, so it is no news.
constexpr std::uint32_t kSurprises = ~(bit(Status::watchdog) - 1) & ~bit(Status::emergency_stop);

}  // namespace

void GuardedExperiment::run(double duration, Log& log, const LogOptions& options,
                            bool interruptible) {
  const Claim experiment(*this);
  auto next_check = std::chrono::steady_clock::now() + kSignalInterval;
  const auto poll = [&] {
    known_time_ = experiment->simulation().time();
    const auto now = std::chrono::steady_clock::now();
    if (!interruptible || now < next_check) return;
    next_check = now + kSignalInterval;
    const py::gil_scoped_acquire gil;
    const MujocoGuard::Pause pause;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  };
  {
    // A Python controller keeps the GIL, which the interpreter shares out while the controller
    // runs. Asking for it a thousand times a second would crawl beside a busy thread.
    std::optional<py::gil_scoped_release> released;
    if (!callable_of(*experiment)) released.emplace();
    experiment->run(duration, log, options, nullptr, poll);
  }
  std::vector<std::uint32_t> seen(log.joint_names().size());
  for (const StatusTime& active : log.status_times) seen.at(active.joint) |= bit(active.status);
  reported_faults_.clear();
  warn_of_new_faults(seen);
}

py::object GuardedExperiment::step(py::handle command) {
  const Claim experiment(*this);
  const auto joints = std::ssize(experiment->simulation().setup().drives);
  if (command_.torque.size() != joints) command_ = Command(static_cast<int>(joints));
  command_.clear();
  read_command(command, command_);
  const Measurement& m = experiment->step(command_);
  warn_of_new_faults(m.status);
  return keep(m);
}

py::object GuardedExperiment::measure() {
  const Claim experiment(*this);
  return keep(experiment->measure());
}

void GuardedExperiment::reset() {
  const Claim experiment(*this);
  modelled_setup_.reset();
  reported_faults_.clear();
  experiment->reset();
}

double GuardedExperiment::time() const {
  if (!user_) return experiment_.simulation().time();
  if (user_ != std::this_thread::get_id()) return known_time_;
  return time_of_present_call().value_or(known_time_);
}

py::handle GuardedExperiment::idle_callable() const {
  return user_ ? py::handle() : callable_of(experiment_);
}

py::object GuardedExperiment::keep(const Measurement& m) {
  const Setup& setup = experiment_.simulation().setup();
  if (!modelled_setup_ || modelled_setup_->options != setup.options ||
      modelled_setup_->drives != setup.drives) {
    measurements_.use_model(*m.model);
    modelled_setup_ = setup;
  }
  return measurements_.keep(m);
}

void GuardedExperiment::warn_of_new_faults(const std::vector<std::uint32_t>& status) {
  reported_faults_.resize(status.size());
  std::vector<std::string> faults;
  for (std::size_t joint = 0; joint < status.size(); ++joint) {
    const std::uint32_t fresh =
        status[joint] & kSurprises & ~std::exchange(reported_faults_[joint], status[joint]);
    for (std::size_t i = 0; fresh >> i != 0; ++i) {
      if ((fresh >> i & 1U) == 0) continue;
      faults.push_back(fmt::format("{} on {}", kStatusNames.at(i),
                                   experiment_.simulation().believed_model().joint_names()[joint]));
    }
  }
  if (faults.empty()) return;
  const std::string message = fmt::format(
      "drive fault: {}. It holds until clear_faults() or reset()", fmt::join(faults, ", "));
  const py::object category = py::module_::import("drivetwin.errors").attr("DriveFaultWarning");
  if (PyErr_WarnEx(category.ptr(), message.c_str(), 2) != 0) throw py::error_already_set();
}

}  // namespace drivetwin::python
