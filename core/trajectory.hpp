#pragma once

#include <memory>
#include <string_view>

#include "drivetwin/core/linear_algebra.hpp"
#include "drivetwin/core/parameters.hpp"

namespace drivetwin {

class RobotModel;

/// A function of time with no running state: the joints' target, or a push's force or anchor.
class Trajectory {
 public:
  virtual ~Trajectory() = default;

  [[nodiscard]] virtual std::string_view kind() const = 0;
  [[nodiscard]] virtual std::unique_ptr<Trajectory> clone() const = 0;
  virtual void declare(Parameters& parameters) = 0;

  /// Checks the parameters (InputError) and fixes where the path begins: the present target, or a
  /// push's own constant value. `origin` also gives the dimension. `model` is null for a push.
  virtual void prepare(const Vector& origin, RobotModel* model) = 0;
  /// `time` counts from when the target was set, or the push began. The outputs arrive sized.
  virtual void sample(double time, Vector& position, Vector& velocity,
                      Vector& acceleration) const = 0;

 protected:
  Trajectory() = default;
  Trajectory(const Trajectory&) = default;
  Trajectory& operator=(const Trajectory&) = default;
};

}  // namespace drivetwin
