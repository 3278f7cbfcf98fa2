#include "measurement.hpp"

#include <pybind11/stl.h>

#include "conversions.hpp"

namespace drivetwin::python {

void MeasurementSource::use_model(const RobotModel& model) {
  model_owner_ = py::cast(model, py::return_value_policy::copy);
  model_ = model_owner_.cast<RobotModel*>();
}

py::object MeasurementSource::keep(const Measurement& m) {
  Slot& slot = slots_[next_++ % slots_.size()];
  if (!slot.object || slot.object.ref_count() > 1) {
    slot.object = py::cast(KeptMeasurement());
    slot.measurement = slot.object.cast<KeptMeasurement*>();
  }
  static_cast<Measurement&>(*slot.measurement) = m;
  slot.measurement->model = model_;
  slot.measurement->model_owner = model_owner_;
  return slot.object;
}

namespace {

using namespace py::literals;

struct Field {
  const char* name;
  Vector Measurement::* values;
  const char* description;
};

constexpr std::array<Field, 14> kFields{{
    {"measured_position", &Measurement::measured_position, "rad, from the motor encoder"},
    {"measured_velocity", &Measurement::measured_velocity, "rad/s, the drive's estimate"},
    {"measured_link_position", &Measurement::measured_link_position, "rad, from the link encoder"},
    {"measured_torque", &Measurement::measured_torque, "Nm, from the torque sensor"},
    {"applied_torque", &Measurement::applied_torque, "Nm, from the measured currents"},
    {"measured_current_d", &Measurement::measured_current_d, "A, now"},
    {"measured_current_q", &Measurement::measured_current_q, "A, now"},
    {"mean_current_d", &Measurement::mean_current_d, "A, over the last period"},
    {"mean_current_q", &Measurement::mean_current_q, "A, over the last period"},
    {"mean_voltage_d", &Measurement::mean_voltage_d, "V, over the last period"},
    {"mean_voltage_q", &Measurement::mean_voltage_q, "V, over the last period"},
    {"target_position", &Measurement::target_position, "rad"},
    {"target_velocity", &Measurement::target_velocity, "rad/s"},
    {"target_acceleration", &Measurement::target_acceleration, "rad/s2"},
}};

py::object copy_of(const KeptMeasurement& m, const py::object& /*memo*/) { return py::cast(m); }

py::bytes to_bytes(KeptMeasurement m) {
  Archive archive;
  archive(m);
  return archive.bytes();
}

/// The model stays behind.
KeptMeasurement from_bytes(const py::bytes& bytes) {
  KeptMeasurement m;
  Archive archive{std::string_view(bytes)};
  archive(m);
  m.model_owner = py::none();
  return m;
}

void bind_measurement(py::module_& module) {
  py::class_<KeptMeasurement> measurement(module, "Measurement",
                                          "All that a controller knows. It is safe to keep.");
  for (const auto& [name, values, description] : kFields) {
    measurement.def_property_readonly(
        name, [field = values](const KeptMeasurement& m) { return to_array(m.*field); },
        description);
  }
  measurement.def_readonly("time", &Measurement::time, "s")
      .def_readonly("period", &Measurement::period, "s, between calls")
      .def_readonly("model", &KeptMeasurement::model_owner, "The controller's belief")
      .def_property_readonly(
          "measured_force",
          [](const KeptMeasurement& m) { return to_array(m.measured_force.data(), 3); },
          "N, from the wrist sensor")
      .def_property_readonly(
          "status",
          [](const KeptMeasurement& m) {
            return py::array_t<std::uint32_t>(std::ssize(m.status), m.status.data());
          },
          "Bits of limits and faults")
      .def("__deepcopy__", &copy_of)
      .def(py::pickle(&to_bytes, &from_bytes))
      .def("__repr__", [](const KeptMeasurement& m) {
        return fmt::format("<Measurement at {:g} s, measured_position = {}>", m.time,
                           std::string(py::str(to_array(m.measured_position))));
      });
}

Vector pose(const RobotModel& model, py::handle position) {
  return to_vector(position, model.joint_count(), "position");
}

void bind_kinematics(py::class_<RobotModel>& type) {
  using Site = std::optional<std::string>;
  type.def(
          "site_position",
          [](RobotModel& model, py::handle position, const Site& site) {
            const Vector3 point =
                model.site_position(pose(model, position), model.site(site.value_or("")));
            return to_array(point.data(), 3);
          },
          "position"_a, "site"_a = py::none(), "Of a site or body, by default the tip. m")
      .def(
          "jacobian",
          [](RobotModel& model, py::handle position, const Site& site) {
            return to_matrix_array(
                model.jacobian(pose(model, position), model.site(site.value_or(""))));
          },
          "position"_a, "site"_a = py::none(), "(3, joints): to the site's velocity in the world");
}

void bind_model(py::module_& module) {
  py::class_<RobotModel> type(module, "RobotModel", "The controllers' belief about the robot.");
  bind_kinematics(type);
  type.def(
          "gravity",
          [](RobotModel& model, py::handle position) {
            return to_array(model.gravity(pose(model, position)));
          },
          "position"_a, "The torque that holds the pose. Nm")
      .def(
          "bias",
          [](RobotModel& model, py::handle position, py::handle velocity) {
            return to_array(model.bias(pose(model, position),
                                       to_vector(velocity, model.joint_count(), "velocity")));
          },
          "position"_a, "velocity"_a, "Gravity, Coriolis and centrifugal torque. Nm")
      .def(
          "inertia",
          [](RobotModel& model, py::handle position) {
            return to_matrix_array(model.inertia(pose(model, position)));
          },
          "position"_a, "(joints, joints), with the rotors. kg m2")
      .def_property_readonly("joint_names", &RobotModel::joint_names)
      .def_property_readonly(
          "rotor_inertia", [](const RobotModel& model) { return to_array(model.rotor_inertia()); })
      // It has no state that Python can see or change.
      .def("__deepcopy__", [](const py::object& model, const py::object&) { return model; });
}

void bind(py::module_& module) {
  bind_measurement(module);
  bind_model(module);
}

const Topic kTopic(bind);

}  // namespace
}  // namespace drivetwin::python
