#pragma once

#include <array>
#include <string_view>

#include "drivetwin/core/linear_algebra.hpp"
#include "drivetwin/core/mujoco.hpp"

namespace drivetwin {

/// A point fixed in a body.
struct Attachment {
  int body = 0;
  std::array<double, 3> offset{};  // m, in the body's frame

  /// Needs mj_kinematics.
  [[nodiscard]] Vector3 position(const mjData& data) const;
  bool operator==(const Attachment&) const = default;
};

Attachment site_attachment(const mjModel& model, int site);
/// At the centre of mass.
Attachment body_attachment(const mjModel& model, int body);
/// A site, or else a body's centre of mass. Throws InputError with the nearest name.
Attachment find_attachment(const mjModel& model, std::string_view name);

/// Makes the masses of `mujoco` those of `original` times `scale`, plus a point mass at `where`.
void set_masses(const Mujoco& mujoco, const mjModel& original, double scale, double payload,
                const Attachment& where);

}  // namespace drivetwin
