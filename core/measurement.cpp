#include "drivetwin/core/measurement.hpp"

namespace drivetwin {

Measurement::Measurement(int joints) : measured_force(Vector3::Zero()), status(joints) {
  for (Vector* field : {&measured_position, &measured_velocity, &measured_link_position,
                        &measured_torque, &applied_torque, &measured_current_d, &measured_current_q,
                        &mean_current_d, &mean_current_q, &mean_voltage_d, &mean_voltage_q,
                        &target_position, &target_velocity, &target_acceleration}) {
    field->setZero(joints);
  }
}

void Measurement::archive(Archive& a) {
  a(time, period, measured_position, measured_velocity, measured_link_position, measured_torque,
    applied_torque, measured_force, measured_current_d, measured_current_q, mean_current_d,
    mean_current_q, mean_voltage_d, mean_voltage_q, status, target_position, target_velocity,
    target_acceleration);
}

}  // namespace drivetwin
