#include "drivetwin/engine/log.hpp"

#include <pybind11/stl.h>

#include <array>

#include "conversions.hpp"
#include "drivetwin/experiments/log_csv.hpp"

namespace drivetwin::python {
namespace {

/// Columns of all rows, without a copy. The array keeps the log alive.
py::array view(const py::object& owner, int offset, int width) {
  constexpr py::ssize_t kItem = sizeof(double);
  const auto& log = owner.cast<const Log&>();
  const auto rows = static_cast<py::ssize_t>(log.size());
  const auto row_width = static_cast<py::ssize_t>(log.row_width());
  const py::array array(py::dtype::of<double>(), {rows, py::ssize_t{width}},
                        {row_width * kItem, kItem}, rows == 0 ? nullptr : log.data() + offset,
                        owner);
  array.attr("flags").attr("writeable") = false;
  return array;
}

py::array channel_view(const py::object& owner, std::string_view channel) {
  const Log::Column& column = owner.cast<const Log&>().column(channel);
  return view(owner, column.offset, column.width);
}

py::list logged_channels(const Log& log) {
  py::list names;
  for (const Log::Column& column : log.columns()) names.append(all_channels()[column.channel].name);
  return names;
}

py::list status_times(const Log& log) {
  py::list times;
  for (const auto& [joint, status, duration] : log.status_times) {
    times.append(py::make_tuple(log.joint_names().at(joint),
                                kStatusNames.at(static_cast<std::size_t>(status)), duration));
  }
  return times;
}

void bind_log(py::module_& module) {
  py::class_<Log>(module, "Log")
      .def(py::init<>())
      .def("__len__", &Log::size)
      .def("channel", &channel_view)
      .def("rows",
           [](const py::object& log) {
             return view(log, 0, static_cast<int>(log.cast<const Log&>().row_width()));
           })
      .def("channels", &logged_channels)
      .def("column_names", [](const Log& log) { return column_names(log); })
      .def("peak",
           [](const Log& log, std::string_view channel) {
             const auto peaks = log.peak(channel);
             return to_array(peaks.data(), std::ssize(peaks));
           })
      .def("summary", &Log::summary)
      .def("status_times", &status_times)
      .def("save_csv", [](const Log& log, const std::string& path,
                          const Scenario* scenario) { save_csv(log, path, scenario); })
      .def_property_readonly("joint_names", &Log::joint_names)
      .def_property_readonly("energy", [](const Log& log) { return log.energy; })
      .def_readonly("start_time", &Log::start_time)
      .def_readonly("end_time", &Log::end_time)
      .def_readonly("saturated_time", &Log::saturated_time)
      .def_readonly("lockstep_time", &Log::lockstep_time)
      .def(py::pickle(
          [](Log& log) {
            Archive archive;
            archive(log);
            return py::bytes(archive.bytes());
          },
          [](const py::bytes& bytes) {
            Log log;
            Archive archive{std::string_view(bytes)};
            archive(log);
            return log;
          }));
}

std::string energy_table(const Energy& energy) {
  std::string text = "Energy in J";
  for (const EnergyTerm& term : kEnergyTerms) {
    text += fmt::format("\n  {:<16}{:>12.5g}", term.name, energy.*term.value);
  }
  return text + fmt::format("\n  {:<16}{:>12.2g}", "residual", energy.residual());
}

void bind_energy(py::module_& module) {
  constexpr std::array kKinds{"supply", "stored", "work", "loss"};
  py::class_<Energy> energy(module, "Energy", "supply = stored + work + losses + residual, in J.");
  energy.def_property_readonly("stored", &Energy::stored)
      .def_property_readonly("work", &Energy::work)
      .def_property_readonly("losses", &Energy::losses)
      .def_property_readonly("residual", &Energy::residual)
      .def("__repr__", &energy_table);
  py::list terms;
  for (const auto& [name, value, kind, description] : kEnergyTerms) {
    energy.def_readonly(std::string(name).c_str(), value, std::string(description).c_str());
    terms.append(py::make_tuple(name, kKinds.at(static_cast<std::size_t>(kind)), description));
  }
  module.attr("ENERGY_TERMS") = terms;
}

void bind_vocabulary(py::module_& module) {
  constexpr std::array kShapes{"scalar", "joints", "vector", "coordinates"};
  py::list channels;
  for (const Channel& channel : all_channels()) {
    channels.append(py::make_tuple(channel.name, channel.unit,
                                   kShapes.at(static_cast<std::size_t>(channel.shape)),
                                   channel.description, channel.by_default));
  }
  module.attr("CHANNELS") = channels;

  py::dict is_a_fault;
  for (std::size_t i = 0; i < kStatusNames.size(); ++i) {
    is_a_fault[py::cast(kStatusNames[i])] = is_fault(static_cast<Status>(i));
  }
  module.attr("STATUS_IS_FAULT") = is_a_fault;
}

void bind(py::module_& module) {
  bind_log(module);
  bind_energy(module);
  bind_vocabulary(module);
}

const Topic kTopic(bind);

}  // namespace
}  // namespace drivetwin::python
