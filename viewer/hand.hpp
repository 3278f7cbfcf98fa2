#pragma once

#include <optional>
#include <string>

#include "drivetwin/viewer/figure.hpp"

namespace drivetwin::viewer {

/// A hand spring reaches the robot's firm push when stretched by this part of its reach.
inline constexpr double kFirmStretch = 0.2;

/// One drag with the mouse, from press to release, turned into edits of an experiment.
class Hand {
 public:
  /// `name` is that of the push, if it makes one. `limit` caps its force, in N.
  /// A `shared` drag on a link stretches the spring from where the point was grabbed. Its force
  /// then does not depend on how the link gives way, and so is the same for every arm.
  Hand(Pick pick, std::string name, double limit, bool shared, const Frame& frame, Figure& figure);

  void aim(const Ray& cursor);
  /// The edits for taking hold, for the next `seconds` of wall time, and for letting go.
  [[nodiscard]] Settings grab() const;
  [[nodiscard]] Settings follow(const Simulation& simulation, double seconds);
  [[nodiscard]] Settings release(const Simulation& simulation);

  /// Nothing if this drag moves a surface or the target.
  [[nodiscard]] std::optional<Grip> grip() const;
  /// The joint positions to which the target is being dragged.
  [[nodiscard]] std::optional<Vector> goal() const;

 private:
  [[nodiscard]] std::string key(std::string_view field) const;
  [[nodiscard]] double stiffness() const;
  /// The setting that follows the cursor: the anchor or, in a shared drag, the force.
  [[nodiscard]] Settings::value_type stretch() const;
  Settings move_anchor(double seconds);
  Settings move_surface(const Simulation& simulation, double seconds);
  Settings move_target(const Simulation& simulation);

  Pick pick_;
  std::string name_;
  double limit_;
  bool shared_;
  Frame start_;
  Figure* figure_;
  Vector3 cursor_;
  Vector3 anchor_;
  double surface_shift_ = 0;  // m
  Vector goal_;
  Vector sent_goal_;
  double moving_until_ = 0;  // s
};

/// Rounded to a tenth of a millimetre, which keeps saved scenarios short.
List to_setting(const Vector3& point);

}  // namespace drivetwin::viewer
