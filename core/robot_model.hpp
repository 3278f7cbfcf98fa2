#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "drivetwin/core/attachment.hpp"
#include "drivetwin/core/drive.hpp"
#include "drivetwin/core/linear_algebra.hpp"
#include "drivetwin/core/mujoco.hpp"

namespace drivetwin {

/// How the controllers' model differs from the robot as it was at the start.
struct Belief {
  std::optional<double> payload;
  double mass_scale = 1;
  double rotor_inertia_scale = 1;
  double friction_scale = 1;
  double gear_stiffness_scale = 1;

  void declare(Parameters& p);
  bool operator==(const Belief&) const = default;
};

/// The controllers' belief about the robot, on a MuJoCo model of its own. Arguments and results
/// have one entry for each driven joint; all other coordinates stay at their start values.
/// A result is a reference to a buffer that the next call of the same function overwrites.
/// Nothing allocates, and calls at the same position share their kinematics.
class RobotModel {
 public:
  struct Description {
    SharedModel model;
    std::vector<int> joints;  // MuJoCo's ids of the driven joints
    std::vector<std::string> joint_names;
    std::vector<Drive> drives;
    List start_pose;  // all of MuJoCo's coordinates
    Attachment tip;
    Vector3 gravity;
    double payload = 0;
  };

  RobotModel(const Description& truth, const Belief& belief);

  [[nodiscard]] int joint_count() const { return static_cast<int>(drives_.size()); }
  [[nodiscard]] const std::vector<std::string>& joint_names() const { return joint_names_; }
  /// With the believed motor, friction and gear, and zero for effects that are switched off.
  [[nodiscard]] const Drive& drive(int joint) const { return drives_[joint]; }
  [[nodiscard]] const Vector& start_position() const { return start_position_; }
  /// Infinite for a joint without limits.
  [[nodiscard]] Range joint_range(int joint) const;
  /// Reflected to the joints. kg m2
  [[nodiscard]] const Vector& rotor_inertia() const { return rotor_inertia_; }

  /// The torque that holds the pose.
  const Vector& gravity(const Vector& position);
  /// Gravity, Coriolis and centrifugal torque.
  const Vector& bias(const Vector& position, const Vector& velocity);
  /// With the rotors on its diagonal.
  const Matrix& inertia(const Vector& position);

  /// A site or body by name; the simulation's tip for an empty name.
  [[nodiscard]] Attachment site(std::string_view name = "") const;
  Vector3 site_position(const Vector& position, const Attachment& site);
  /// From joint velocities to the site's linear velocity in the world frame.
  const Jacobian& jacobian(const Vector& position, const Attachment& site);

 private:
  void move_to(const Vector& position);
  void compute_bias(const Vector& position, const Vector& velocity, Vector& torque);

  Mujoco mujoco_;
  std::vector<int> joints_;
  std::vector<int> dofs_;
  std::vector<std::string> joint_names_;
  std::vector<Drive> drives_;
  Attachment tip_;
  Vector start_position_;
  Vector rotor_inertia_;
  bool has_passive_forces_;

  /// Which of MuJoCo's results hold for the pose in the data. A copy starts with none.
  struct Computed {
    Computed() = default;
    Computed(const Computed& /*other*/) {}
    Computed& operator=(const Computed& /*other*/) {
      kinematics = inertia = false;
      return *this;
    }
    ~Computed() = default;

    bool kinematics = false;
    bool inertia = false;
  } computed_;

  Vector gravity_;
  Vector bias_;
  Matrix inertia_;
  Jacobian jacobian_;
  List scratch_;
};

}  // namespace drivetwin
