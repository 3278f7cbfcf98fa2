#pragma once

// Trajectories that are a formula in time. Units and meanings are in the declarations.

#include "drivetwin/controllers/cloneable.hpp"
#include "drivetwin/core/trajectory.hpp"

namespace drivetwin {

inline constexpr Range kAnyValue{-1e9, 1e9};

/// The parameter `start`, which all trajectories that move have.
void declare_start(Parameters& p, double* start);

class Hold final : public Cloneable<Hold, Trajectory> {
 public:
  static constexpr std::string_view kKind = "hold";
  List position;

  void declare(Parameters& p) override;
  void prepare(const Vector& origin, RobotModel* model) override;
  void sample(double time, Vector& value, Vector& rate, Vector& acceleration) const override;

 private:
  Vector held_;
};

class Step final : public Cloneable<Step, Trajectory> {
 public:
  static constexpr std::string_view kKind = "step";
  List position;
  double start = 0;

  void declare(Parameters& p) override;
  void prepare(const Vector& origin, RobotModel* model) override;
  void sample(double time, Vector& value, Vector& rate, Vector& acceleration) const override;

 private:
  Vector before_;
  Vector after_;
};

/// A step in velocity.
class Ramp final : public Cloneable<Ramp, Trajectory> {
 public:
  static constexpr std::string_view kKind = "ramp";
  List velocity;
  std::optional<double> duration;
  double start = 0;

  void declare(Parameters& p) override;
  void prepare(const Vector& origin, RobotModel* model) override;
  void sample(double time, Vector& value, Vector& rate, Vector& acceleration) const override;

 private:
  Vector origin_;
  Vector velocity_;
};

class Sine final : public Cloneable<Sine, Trajectory> {
 public:
  static constexpr std::string_view kKind = "sine";
  List amplitude{0.1};
  List frequency{1};
  List phase;
  double fade_in = 0;
  double start = 0;

  void declare(Parameters& p) override;
  void prepare(const Vector& origin, RobotModel* model) override;
  void sample(double time, Vector& value, Vector& rate, Vector& acceleration) const override;

 private:
  Vector origin_;
  Vector amplitude_;
  Vector speed_;  // rad/s
  Vector phase_;
};

class Chirp final : public Cloneable<Chirp, Trajectory> {
 public:
  static constexpr std::string_view kKind = "chirp";
  enum class Sweep { linear, logarithmic };
  List amplitude{0.01};
  double start_frequency = 0.1;
  double end_frequency = 10;
  double duration = 10;
  Sweep sweep = Sweep::linear;
  double start = 0;

  void declare(Parameters& p) override;
  void prepare(const Vector& origin, RobotModel* model) override;
  void sample(double time, Vector& value, Vector& rate, Vector& acceleration) const override;

 private:
  Vector origin_;
  Vector amplitude_;
  double growth_ = 0;  // 1/s, of a logarithmic sweep
};

}  // namespace drivetwin
