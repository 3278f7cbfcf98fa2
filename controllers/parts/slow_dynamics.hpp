#pragma once

#include "drivetwin/controllers/parts/filters.hpp"
#include "drivetwin/core/archive.hpp"
#include "drivetwin/core/robot_model.hpp"

namespace drivetwin {

/// The model's inertia and velocity terms, computed anew every few milliseconds.
class SlowDynamics {
 public:
  void prepare(const RobotModel& model, double period) {
    constexpr double kInterval = 5e-3;  // s
    clock_ = SlowClock(kInterval, period);
    link_inertia.resize(model.joint_count(), model.joint_count());
    velocity_torque.resize(model.joint_count());
    link_inertia.setZero();
    velocity_torque.setZero();
  }
  void restart() { clock_.restart(); }

  void update(RobotModel& model, const Vector& position, const Vector& velocity) {
    if (!clock_.due()) return;
    link_inertia = model.inertia(position);
    link_inertia.diagonal() -= model.rotor_inertia();
    velocity_torque = model.bias(position, velocity);
    velocity_torque -= model.gravity(position);
  }
  void archive(Archive& a) { a(clock_, link_inertia, velocity_torque); }

  Matrix link_inertia;     // kg m2, without the rotors
  Vector velocity_torque;  // Nm, Coriolis and centrifugal

 private:
  SlowClock clock_;
};

}  // namespace drivetwin
