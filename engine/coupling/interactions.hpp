#pragma once

// Surfaces and pushes. MuJoCo's kinematics give each point a Jacobian once a step; its force is
// then worked out in every tick, in newtons and N/m, whatever the length of that step.

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "drivetwin/core/archive.hpp"
#include "drivetwin/engine/drive/lanes.hpp"

namespace drivetwin {

/// A material point of a body. Vectors are in the point's own axes.
struct Point {
  Lanes position;
  Lanes velocity;
  Lanes force;
  Lanes mobility;  // the diagonal of J M^-1 J'
  int index = 0;   // of its Jacobian and response
  int body = 0;
  bool on_tool = false;
};

/// Axes: two tangents and the normal. `position` is the shear of the contact, and its gap.
struct ContactPoint : Point {
  std::array<Lanes, 3> axes;  // in the world frame
  Lanes world_position;
  int surface = 0;
  int geom = 0;
  int feature = 0;     // which corner or end of the geom
  int group_size = 1;  // in the first of the consecutive points of one body on one surface
};

/// Axes: the world's.
struct PushPoint : Point {
  Lanes constant, constant_rate;
  Lanes anchor, anchor_velocity;
  double stiffness = 0;
  double damping = 0;
  double limit = 0;
};

struct SurfaceState {
  double stiffness = 0;
  double damping = 0;
  double friction = 0;
  double inverse_mass = 0;
  // Along the normal.
  double offset = 0;
  double velocity = 0;
  double acceleration = 0;
};

/// Sums over the points, after a step. Forces are in the world frame, and work is done by the
/// bodies on the outside.
struct InteractionTotals {
  Lanes contact_force, push_force, tool_force;
  double contact_work = 0;
  double push_work = 0;
};

/// The points of some bodies, in a space of `dofs` velocities stored four to a `Lanes`.
struct Interactions {
  int dofs = 0;
  std::vector<ContactPoint> contacts;
  std::vector<PushPoint> pushes;
  std::vector<Lanes> jacobians;  // for each point, one column for each dof
  std::vector<Lanes> responses;  // for each point and axis, the acceleration from one newton
  InteractionTotals totals;

  [[nodiscard]] DRIVETWIN_INLINE int blocks() const { return (dofs + kLanes - 1) / kLanes; }
  [[nodiscard]] DRIVETWIN_INLINE bool empty() const { return contacts.empty() && pushes.empty(); }
  void archive(Archive& a) { a(dofs, contacts, pushes, jacobians, responses, totals); }

  /// The motion of a point for a motion of the dofs.
  DRIVETWIN_INLINE Lanes project(const Point& point, const Lanes* motion) const {
    const Lanes* column = &jacobians[point.index * dofs];
    Lanes result;
    for (int dof = 0; dof < dofs; ++dof) result += column[dof] * numbers(motion)[dof];
    return result;
  }

  DRIVETWIN_INLINE double generalised_force(const Point& point, int dof) const {
    return dot(jacobians[point.index * dofs + dof], point.force);
  }

  DRIVETWIN_INLINE void respond(const Point& point, const Lanes& force, Lanes* acceleration) const {
    const int count = blocks();
    const Lanes* response = &responses[point.index * 3 * count];
    for (int k = 0; k < count; ++k) {
      acceleration[k] += response[k] * force[0] + response[count + k] * force[1] +
                         response[2 * count + k] * force[2];
    }
  }

  /// Finds all forces, and adds their effect to `acceleration`. Springs and dampers are implicit,
  /// as the gear's are: one Gauss-Seidel sweep from the last forces keeps them stable at any
  /// stiffness, and is exact at rest.
  DRIVETWIN_INLINE void solve(double h, std::span<SurfaceState> surfaces, Lanes* acceleration) {
    for (const PushPoint& push : pushes) respond(push, push.force, acceleration);
    for (const ContactPoint& contact : contacts) respond(contact, contact.force, acceleration);
    for (PushPoint& push : pushes) solve_push(push, h, acceleration);
    for (std::size_t first = 0; first < contacts.size(); first += contacts[first].group_size) {
      solve_group({&contacts[first], static_cast<std::size_t>(contacts[first].group_size)},
                  surfaces[contacts[first].surface], h, acceleration);
    }
  }

  /// Moves the points on with the new velocities, and sums forces and work.
  DRIVETWIN_INLINE void advance(double h, std::span<const SurfaceState> surfaces,
                                const Lanes* velocity) {
    totals.contact_force = totals.push_force = totals.tool_force = 0.0;
    for (PushPoint& push : pushes) {
      totals.push_work -= move(push, h, velocity);
      totals.push_force += push.force;
      if (push.on_tool) totals.tool_force += push.force;
      push.constant += push.constant_rate * h;
      push.anchor += push.anchor_velocity * h;
    }
    for (ContactPoint& contact : contacts) {
      totals.contact_work -= move(contact, h, velocity);
      contact.position -= Lanes(0, 0, surfaces[contact.surface].velocity * h);
      const Lanes force = world_force(contact);
      totals.contact_force += force;
      if (contact.on_tool) totals.tool_force += force;
    }
  }

  DRIVETWIN_INLINE static Lanes world_force(const ContactPoint& contact) {
    return contact.axes[0] * contact.force[0] + contact.axes[1] * contact.force[1] +
           contact.axes[2] * contact.force[2];
  }

 private:
  /// Returns the work done on the point, at its mid-step velocity.
  DRIVETWIN_INLINE double move(Point& point, double h, const Lanes* velocity) const {
    const Lanes before = point.velocity;
    point.velocity = project(point, velocity);
    point.position += point.velocity * h;
    return dot(point.force, before + point.velocity) * (h / 2);
  }

  DRIVETWIN_INLINE void change_force(Point& point, const Lanes& force, Lanes* acceleration) const {
    respond(point, force - point.force, acceleration);
    point.force = force;
  }

  DRIVETWIN_INLINE void solve_push(PushPoint& push, double h, Lanes* acceleration) const {
    Lanes force = push.constant;
    const double inertia = h * (h * push.stiffness / 4 + push.damping);
    if (inertia > 0) {
      const Lanes wanted = force + push.stiffness * (push.anchor - push.position) +
                           push.damping * (push.anchor_velocity - push.velocity) -
                           inertia * project(push, acceleration);
      force = push.force + (wanted - push.force) / (1 + inertia * sum(push.mobility));
    }
    const double square = dot(force, force);
    if (square > push.limit * push.limit) force = force * (push.limit / std::sqrt(square));
    change_force(push, force, acceleration);
  }

  /// The points of one body share the surface's spring by depth, so that their total is the
  /// stiffness times the deepest penetration, for any shape and any number of points.
  DRIVETWIN_INLINE void solve_group(std::span<ContactPoint> group, SurfaceState& surface, double h,
                                    Lanes* acceleration) const {
    double deepest = 0;
    double total = 0;
    for (const ContactPoint& contact : group) {
      deepest = std::max(deepest, -contact.position[2]);
      total += std::max(0.0, -contact.position[2]);
    }
    for (ContactPoint& contact : group) {
      const double depth = -contact.position[2];
      Lanes force;
      if (depth > 0) {
        force = contact_force(contact, surface, group.size() == 1 ? 1 : depth / total, deepest, h,
                              acceleration);
      } else {
        contact.position = Lanes(0, 0, -depth);
      }
      surface.acceleration -= (force[2] - contact.force[2]) * surface.inverse_mass;
      change_force(contact, force, acceleration);
    }
  }

  /// Friction is a shear spring, as stiff as the surface, that slips at the Coulomb limit.
  DRIVETWIN_INLINE Lanes contact_force(ContactPoint& contact, const SurfaceState& surface,
                                       double share, double deepest, double h,
                                       const Lanes* acceleration) const {
    const double stiffness = share * surface.stiffness;
    const double damping = share * surface.damping;
    const double inertia = h * (h * stiffness / 4 + damping);
    const Lanes shear(contact.position[0], contact.position[1], 0);
    const Lanes wanted =
        -stiffness * (shear - Lanes(0, 0, deepest)) -
        damping * (contact.velocity - Lanes(0, 0, surface.velocity)) -
        inertia * (project(contact, acceleration) - Lanes(0, 0, surface.acceleration));
    const double mobility = sum(contact.mobility) + surface.inverse_mass;
    const Lanes force = contact.force + (wanted - contact.force) * (1 / (1 + inertia * mobility));

    const double normal = std::max(force[2], 0.0);
    const double grip = surface.friction * normal;
    const double sideways = std::sqrt(force[0] * force[0] + force[1] * force[1]);
    if (sideways <= grip) return {force[0], force[1], normal};
    const double held = stiffness * std::sqrt(dot(shear, shear));
    if (held > grip) contact.position -= shear * (1 - grip / held);
    return {force[0] * (grip / sideways), force[1] * (grip / sideways), normal};
  }
};

}  // namespace drivetwin
