#pragma once

// Surfaces, pushes and fixed geoms. MuJoCo's kinematics give each point a Jacobian once a step; its
// force is then worked out in every tick, in newtons and N/m, whatever the length of that step.

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "drivetwin/core/archive.hpp"
#include "drivetwin/engine/coupling/leeway.hpp"
#include "drivetwin/engine/coupling/soft_constraint.hpp"
#include "drivetwin/engine/drive/lanes.hpp"

namespace drivetwin {

DRIVETWIN_INLINE Lanes combine(const std::array<Lanes, 3>& columns, const Lanes& weights) {
  return columns[0] * weights[0] + columns[1] * weights[1] + columns[2] * weights[2];
}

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
  Leeway leeway;
  double weight = 1;  // in its group
  int surface = 0;
  int geom = 0;
  int feature = 0;     // which corner or end of the geom
  int group_size = 1;  // in the first of the consecutive points of one body on one surface

  /// Most points are only near, and without a normal force there is no friction.
  [[nodiscard]] DRIVETWIN_INLINE bool presses() const { return force[2] != 0; }
};

/// One of MuJoCo's contacts, or a joint limit, which has a normal alone and no place in the world.
struct ConstraintPoint : ContactPoint {
  SoftConstraint law;
  int limited_dof = -1;
  double limit_sign = 0;

  // The solver's: 1 / R; acceleration beyond the reference, with no force and with it; and K.
  double mass = 0;
  Lanes unforced;
  Lanes excess{0, 0, -1};
  std::array<Lanes, 3> slope;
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
  std::vector<ConstraintPoint> constraints;  // in long steps only
  std::vector<PushPoint> pushes;
  std::vector<Lanes> jacobians;  // for each point, one column for each dof
  /// For each point, block of dofs and axis: the force, and the acceleration, from one newton.
  std::vector<std::array<Lanes, 3>> rows, responses;
  std::vector<double> mass_matrix;  // M, while there are constraints
  std::vector<double> workspace;
  InteractionTotals totals;

  [[nodiscard]] DRIVETWIN_INLINE int blocks() const { return (dofs + kLanes - 1) / kLanes; }
  [[nodiscard]] DRIVETWIN_INLINE bool empty() const {
    return contacts.empty() && constraints.empty() && pushes.empty();
  }
  void archive(Archive& a) {
    a(dofs, contacts, constraints, pushes, jacobians, rows, responses, mass_matrix, workspace,
      totals);
  }

  /// The motion of a point for a motion of the dofs.
  DRIVETWIN_INLINE Lanes project(const Point& point, const Lanes* motion) const {
    return project(point, numbers(motion));
  }
  DRIVETWIN_INLINE Lanes project(const Point& point, const double* motion) const {
    const Lanes* column = &jacobians[point.index * dofs];
    Lanes result;
    for (int dof = 0; dof < dofs; ++dof) result += column[dof] * motion[dof];
    return result;
  }

  /// Adds J' f of the pushes, or of the contacts and constraints, to the forces on the dofs.
  DRIVETWIN_INLINE void load_pushes(Lanes* torque) const {
    for (const Point& point : pushes) add(rows, point, point.force, torque);
  }
  DRIVETWIN_INLINE void load_contacts(Lanes* torque) const {
    for (const ContactPoint& point : contacts) {
      if (point.presses()) add(rows, point, point.force, torque);
    }
    for (const Point& point : constraints) add(rows, point, point.force, torque);
  }

  DRIVETWIN_INLINE void respond(const Point& point, const Lanes& force, Lanes* acceleration) const {
    add(responses, point, force, acceleration);
  }

  /// Finds new forces. `acceleration` comes with the old ones loaded, and leaves with the new.
  /// Springs and dampers are implicit, as the gear's are: one Gauss-Seidel sweep keeps them stable
  /// at any stiffness, and is exact at rest.
  DRIVETWIN_INLINE void solve(double h, std::span<SurfaceState> surfaces, Lanes* acceleration) {
    for (PushPoint& push : pushes) solve_push(push, h, acceleration);
    for (std::size_t first = 0; first < contacts.size(); first += contacts[first].group_size) {
      solve_group({&contacts[first], static_cast<std::size_t>(contacts[first].group_size)},
                  surfaces[contacts[first].surface], h, acceleration);
    }
    if (!constraints.empty()) solve_constraints(*this, acceleration);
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
      move_contact(contact, h, velocity);
      if (!contact.presses()) contact.position = Lanes(0, 0, contact.position[2]);  // no shear
      contact.position -= Lanes(0, 0, surfaces[contact.surface].velocity * h);
    }
    for (ConstraintPoint& point : constraints) move_contact(point, h, velocity);
  }

  DRIVETWIN_INLINE static Lanes world_force(const ContactPoint& contact) {
    return combine(contact.axes, contact.force);
  }

 private:
  DRIVETWIN_INLINE void add(const std::vector<std::array<Lanes, 3>>& matrix, const Point& point,
                            const Lanes& force, Lanes* sum) const {
    const int count = blocks();
    for (int k = 0; k < count; ++k) sum[k] += combine(matrix[point.index * count + k], force);
  }

  /// Returns the work done on the point, at its mid-step velocity.
  DRIVETWIN_INLINE double move(Point& point, double h, const Lanes* velocity) const {
    const Lanes before = point.velocity;
    point.velocity = project(point, velocity);
    point.position += point.velocity * h;
    return dot(point.force, before + point.velocity) * (h / 2);
  }

  DRIVETWIN_INLINE void move_contact(ContactPoint& contact, double h, const Lanes* velocity) {
    const double work = move(contact, h, velocity);
    if (!contact.presses()) return;
    totals.contact_work -= work;
    const Lanes force = world_force(contact);
    totals.contact_force += force;
    if (contact.on_tool) totals.tool_force += force;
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
      total += contact.weight * std::max(0.0, -contact.position[2]);
    }
    for (ContactPoint& contact : group) {
      const double depth = -contact.position[2];
      Lanes force;
      if (depth > 0) {
        const double share = group.size() == 1 ? 1 : contact.weight * depth / total;
        force = contact_force(contact, surface, share, deepest, h, acceleration);
      } else if (!contact.presses()) {
        continue;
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
