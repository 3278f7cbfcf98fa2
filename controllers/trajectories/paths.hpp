#pragma once

// Trajectories through given points. Units and meanings are in the declarations.

#include <string>

#include "drivetwin/controllers/cloneable.hpp"
#include "drivetwin/controllers/trajectories/spline.hpp"
#include "drivetwin/core/trajectory.hpp"

namespace drivetwin {

class MinimumJerk final : public Cloneable<MinimumJerk, Trajectory> {
 public:
  static constexpr std::string_view kKind = "minimum_jerk";
  Table waypoints;
  double duration = 1;
  List times;
  bool stop_at_waypoints = false;
  double start = 0;

  void declare(Parameters& p) override;
  void prepare(const Vector& origin, RobotModel* model) override;
  void sample(double time, Vector& value, Vector& rate, Vector& acceleration) const override;

 private:
  Spline spline_;
};

/// A straight line of a site, or of a push's own value, with minimum-jerk timing.
class Line final : public Cloneable<Line, Trajectory> {
 public:
  static constexpr std::string_view kKind = "line";
  List position;
  double duration = 1;
  List displacement;
  std::string site;
  double start = 0;

  void declare(Parameters& p) override;
  void prepare(const Vector& origin, RobotModel* model) override;
  void sample(double time, Vector& value, Vector& rate, Vector& acceleration) const override;

 private:
  [[nodiscard]] Vector3 travel_from(const Vector3& first) const;

  Spline spline_;
};

class Samples final : public Cloneable<Samples, Trajectory> {
 public:
  static constexpr std::string_view kKind = "samples";
  enum class Interpolation { smooth, linear };
  List times;
  Table positions;
  Interpolation interpolation = Interpolation::smooth;
  double start = 0;

  void declare(Parameters& p) override;
  void prepare(const Vector& origin, RobotModel* model) override;
  void sample(double time, Vector& value, Vector& rate, Vector& acceleration) const override;

 private:
  Spline spline_;
};

}  // namespace drivetwin
