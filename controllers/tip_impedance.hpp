#pragma once

#include <optional>
#include <string>

#include "drivetwin/controllers/tuning.hpp"
#include "drivetwin/core/archive.hpp"
#include "drivetwin/core/measurement.hpp"

namespace drivetwin {

/// A spring, damper and mass by axis at a site, and a posture spring on the motions that leave the
/// site where it is, all turned into joint terms. The Jacobian is never inverted: near a
/// singularity the posture takes over the direction that the site is losing.
class TipImpedance {
 public:
  /// Along the three axes; unset lists are derived.
  struct Gains {
    const List& stiffness;
    const List& damping;
    const List& mass;
    const Response& response;
  };

  /// How often `shape` is worth calling. s
  static constexpr double kShapeInterval = 0.01;

  List force;
  std::string site;
  List rotation;
  double posture_bandwidth = 6;

  void declare(Parameters& p);
  void prepare(RobotModel& model, const Tuning& tuning, const Gains& gains);
  void archive(Archive& a) { a(joint_stiffness, joint_damping, joint_mass, posture_stiffness_); }

  /// Finds the site's goal, for the target in `m`. It moves the model, so call it first.
  void aim(const Measurement& m);
  /// Brings the three joint matrices up to date with the pose.
  void shape(const Measurement& m, const Tuning& tuning);
  /// Adds the torque of both springs, were the robot `offset` away from where it is measured.
  void add_springs(const Measurement& m, const Vector& offset, Vector& torque);
  /// Adds the torque that exerts the force set-point.
  void add_force(const Measurement& m, Vector& torque) const;

  /// N/m in the world frame.
  [[nodiscard]] const Matrix3& stiffness() const { return stiffness_; }

  Matrix joint_stiffness;
  Matrix joint_damping;
  Matrix joint_mass;

 private:
  [[nodiscard]] Matrix3 mobility(RobotModel& model, const Vector& position);
  [[nodiscard]] double default_stiffness(RobotModel& model, const Tuning& tuning,
                                         double mass) const;
  [[nodiscard]] Matrix3 modal_damping(const Matrix3& mobility) const;
  void shape_posture(const Jacobian& jacobian);
  void add_at_site(const Jacobian& jacobian, const Matrix3& gain, Matrix& sum);

  Attachment site_;
  Matrix3 stiffness_;
  Matrix3 stiffness_root_;  // of the spring that the damping is designed for
  std::optional<Matrix3> damping_;
  std::optional<Matrix3> mass_;
  Vector3 force_;
  double damping_ratio_ = 1;
  double posture_speed_ = 0;
  Vector inertia_;

  Vector aimed_at_;
  Vector3 goal_;
  Matrix posture_stiffness_;

  // Room to work in.
  Matrix posture_inertia_;
  Matrix factor_;
  Eigen::MatrixX3d columns_;
  Vector error_;
};

}  // namespace drivetwin
