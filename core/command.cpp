#include "drivetwin/core/command.hpp"

#include <limits>

#include "drivetwin/core/measurement.hpp"

namespace drivetwin {

Command::Command(int joints) {
  for (Vector* field :
       {&position, &velocity, &stiffness, &damping, &torque, &current_d, &voltage, &voltage_d}) {
    field->resize(joints);
  }
  clear();
}

void Command::clear() {
  for (Eigen::Index j = 0; j < torque.size(); ++j) {
    position[j] = velocity[j] = stiffness[j] = damping[j] = torque[j] = 0;
    current_d[j] = voltage[j] = voltage_d[j] = std::numeric_limits<double>::quiet_NaN();
  }
}

double Command::torque_at(const Measurement& m, int joint) const {
  return torque[joint] + stiffness[joint] * (position[joint] - m.measured_position[joint]) +
         damping[joint] * (velocity[joint] - m.measured_velocity[joint]);
}

}  // namespace drivetwin
