#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "drivetwin/core/attachment.hpp"
#include "drivetwin/core/mujoco.hpp"
#include "drivetwin/core/parameters.hpp"

namespace drivetwin {

inline constexpr int kMostJoints = 256;
/// A custom text of the model whose name starts with this is one of the notes.
inline constexpr std::string_view kNotePrefix = "drivetwin.note.";

/// A user's model made ready for drives. It never changes, so simulations share it.
struct Robot {
  /// Puts drives on the named joints, or by default on `drivable_joints`.
  /// On those it removes the model's actuators, armature, damping and friction loss.
  explicit Robot(SharedModel source, const std::vector<std::string>& driven = {});

  /// A site or body by name. For an empty name: the site `tip`, or else the end of the last chain.
  [[nodiscard]] Attachment tip(std::string_view name) const;
  [[nodiscard]] int joint_count() const { return static_cast<int>(joints.size()); }
  [[nodiscard]] bool drives(int joint) const { return std::ranges::binary_search(joints, joint); }
  /// Whether a body hangs on a driven one by a joint that has no drive.
  [[nodiscard]] bool is_finger(int body) const {
    return carrier[body] > 0 && carrier[body] != model->body_weldid[body];
  }

  SharedModel original;
  SharedModel model;
  std::vector<int> joints;  // MuJoCo's ids, in its order
  std::vector<std::string> joint_names;
  std::vector<bool> has_body;  // for each body: it is in a kinematic tree that has a drive
  std::vector<int> carrier;    // for each body: the nearest at or above it with a drive, or zero
  List start_pose;             // all of MuJoCo's coordinates
  List start_control;          // for the actuators that stay
  /// What was changed or left alone, in sentences for the user.
  std::vector<std::string> notes;
  /// Why `auto` can never leave lockstep with this model; empty if it can.
  std::string lockstep_reason;
};

/// A joint's name, or `joint_ID` if it has none.
std::string joint_name(const mjModel& model, int joint);

/// The hinges that have an actuator; in a model with no actuators, every hinge that does not
/// follow another joint.
std::vector<int> drivable_joints(const mjModel& model);

}  // namespace drivetwin
