#include "drivetwin/engine/coupling/rolling.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "drivetwin/core/linear_algebra.hpp"

namespace drivetwin {
namespace {

constexpr double kLever = 0.2;  // of the radius of contact that a ball would have at that depth

}  // namespace

void resist_rolling(const mjModel& m, mjData& d, const Interactions& points) {
  for (std::span rest(points.contacts); !rest.empty(); rest = rest.subspan(rest[0].group_size)) {
    double most = 0;
    for (const ContactPoint& contact : rest.first(rest[0].group_size)) {
      if (m.geom_type[contact.geom] != mjGEOM_MESH || !contact.presses()) continue;
      const double depth = std::max(-contact.position[2], 0.0);
      most += contact.force[2] * kLever * std::sqrt(2 * m.geom_rbound[contact.geom] * depth);
    }
    if (most == 0) continue;
    // No more than would stop the body within this step, about its lightest axis.
    const int body = rest[0].body;
    const Vector3 spin(d.cvel + 6 * body);
    const double stopping = Vector3(m.body_inertia + 3 * body).minCoeff() / m.opt.timestep;
    const Vector3 torque = -spin * std::min(stopping, most / (spin.norm() + mjMINVAL));
    mj_applyFT(&m, &d, nullptr, torque.data(), d.xipos + 3 * body, body, d.qfrc_applied);
  }
}

}  // namespace drivetwin
