#include "drivetwin/engine/coupling/surroundings.hpp"

#include <algorithm>
#include <limits>

#include "drivetwin/engine/coupling/vectors.hpp"

namespace drivetwin {
namespace {

constexpr Tick kNever = std::numeric_limits<Tick>::max();
constexpr double kRelaxationTime = 1e-3;  // s: damping over stiffness, where damping is unset

Attachment push_attachment(const Robot& robot, const Setup& setup, const Push& push) {
  Attachment where = robot.tip(push.at.empty() ? setup.options.tip : push.at);
  if (!push.point.empty()) std::ranges::copy(push.point, where.offset.begin());
  if (robot.model->body_treeid[where.body] < 0) {
    throw InputError("push.{}.at = \"{}\": that is fixed to the world", push.name, push.at);
  }
  return where;
}

}  // namespace

Surroundings::Surroundings(const Robot& robot, const Setup& setup) {
  const mjModel& m = *robot.model;
  for (int geom = 0; geom < m.ngeom; ++geom) {
    const int body = m.geom_bodyid[geom];
    if ((m.geom_contype[geom] | m.geom_conaffinity[geom]) == 0 || m.body_treeid[body] < 0) continue;
    (robot.has_body[body] ? robot_geoms_ : loose_geoms_).push_back(geom);
    if (robot.is_finger(body)) finger_geoms_.push_back(geom);
  }
  const auto weld_group = [&](int geom) { return m.body_weldid[m.geom_bodyid[geom]]; };
  std::ranges::stable_sort(robot_geoms_, {}, weld_group);
  std::ranges::stable_sort(loose_geoms_, {}, weld_group);

  for (const Surface& surface : setup.surfaces) {
    surface.validate();
    if (robot_geoms_.empty() && loose_geoms_.empty()) {
      throw InputError("surface.{}: no moving body of the model has a geom that collides",
                       surface.name);
    }
    if (surface.enabled) shapes_.emplace_back(surfaces.size(), SurfaceShape(surface));
    surfaces.push_back({surface.stiffness,
                        surface.damping.value_or(surface.stiffness * kRelaxationTime),
                        surface.friction, surface.mass ? 1 / *surface.mass : 0});
  }
  for (const Push& push : setup.pushes) {
    push.validate();
    Source& source = sources_.emplace_back();
    source.push = push;
    if (push.torque.empty()) {
      source.where = push_attachment(robot, setup, push);
      source.on_robot = robot.has_body[source.where.body];
      source.on_finger = robot.is_finger(source.where.body);
    }
    source.start = to_ticks(push.start);
    source.end = push.duration ? source.start + to_ticks(*push.duration) : kNever;
    source.value = push.trajectory_origin(robot.joint_count());
    source.rate = source.acceleration = Vector::Zero(source.value.size());
  }
  active_.reserve(sources_.size());
  for (auto* matrix : {&jacobian_, &rate_, &response_}) matrix->resize(3, m.nv);
}

void Surroundings::take_state(const Surroundings& before) {
  for (std::size_t i = 0; i < std::min(surfaces.size(), before.surfaces.size()); ++i) {
    if (surfaces[i].inverse_mass == 0) continue;
    surfaces[i].offset = before.surfaces[i].offset;
    surfaces[i].velocity = before.surfaces[i].velocity;
  }
}

Tick Surroundings::update_pushes(Tick tick) {
  if (tick < next_change_) return next_change_;
  active_.clear();
  point_pushes_ = 0;
  moving_pushes_ = false;
  next_change_ = kNever;
  for (int i = 0; i < std::ssize(sources_); ++i) {
    const Source& source = sources_[i];
    if (tick >= source.end) continue;
    next_change_ = std::min(next_change_, tick < source.start ? source.start : source.end);
    if (tick < source.start) continue;
    active_.push_back(i);
    if (source.push.torque.empty()) ++point_pushes_;
    moving_pushes_ = moving_pushes_ || source.push.trajectory || !source.push.anchor.empty();
  }
  return next_change_;
}

/// Takes the tangent at the middle of the step, and leaves in `value` where it is at `tick`.
void Surroundings::Source::sample(Tick tick, double lead) {
  if (!push.trajectory) return;
  push.trajectory->sample(to_seconds(tick - start) + lead, value, rate, acceleration);
  value += lead * (lead / 6 * acceleration - rate);
}

bool Surroundings::joint_torques(Tick tick, double lead, Vector& torque, Vector& rate) {
  torque.setZero();
  rate.setZero();
  for (const int index : active_) {
    Source& source = sources_[index];
    if (source.push.torque.empty()) continue;
    source.sample(tick, lead);
    torque += source.value;
    rate += source.rate;
  }
  return std::ssize(active_) > point_pushes_;
}

bool Surroundings::is_near(const mjModel& m, const mjData& d, int geom, double margin) {
  touches_.clear();
  for (const auto& [index, shape] : shapes_) {
    shape.find_touches(m, d, geom, surfaces[index].offset, margin, touches_);
  }
  return !touches_.empty();
}

bool Surroundings::reach_fingers(const mjModel& m, const mjData& d, double margin) {
  return std::ranges::any_of(active_, [&](int index) { return sources_[index].on_finger; }) ||
         std::ranges::any_of(finger_geoms_, [&](int geom) { return is_near(m, d, geom, margin); });
}

double Surroundings::fastest_surface() const {
  double fastest = 0;
  for (const SurfaceState& surface : surfaces)
    fastest = std::max(fastest, std::abs(surface.velocity));
  return fastest;
}

void Surroundings::find_contacts(const mjModel& m, const mjData& d, bool on_robot, double margin,
                                 Interactions& points) {
  earlier_contacts_.assign(points.contacts.begin(), points.contacts.end());
  points.contacts.clear();
  for (const auto& [index, shape] : shapes_) {
    SurfaceState& surface = surfaces[index];
    if (on_robot) surface.acceleration = 0;
    std::size_t group = points.contacts.size();
    for (const int geom : on_robot ? robot_geoms_ : loose_geoms_) {
      touches_.clear();
      shape.find_touches(m, d, geom, surface.offset, margin, touches_);
      for (const Touch& touch : touches_) {
        ContactPoint& contact = points.contacts.emplace_back();
        contact.body = m.geom_bodyid[geom];
        contact.surface = index;
        contact.geom = geom;
        contact.feature = touch.feature;
        contact.leeway = touch.leeway;
        contact.weight = touch.weight;
        contact.world_position = to_lanes(touch.point);
        for (int axis = 0; axis < 3; ++axis) contact.axes[axis] = to_lanes(touch.axes.col(axis));
        const auto earlier =
            std::ranges::find_if(earlier_contacts_, [&](const ContactPoint& other) {
              return other.surface == contact.surface && other.geom == geom &&
                     other.feature == touch.feature;
            });
        if (earlier != earlier_contacts_.end()) {
          contact.position = earlier->position;
          contact.force = earlier->force;
        }
        contact.position = {contact.position[0], contact.position[1], touch.gap};
        if (on_robot) surface.acceleration -= contact.force[2] * surface.inverse_mass;

        const std::size_t last = points.contacts.size() - 1;
        if (m.body_weldid[points.contacts[group].body] != m.body_weldid[contact.body]) group = last;
        points.contacts[group].group_size = static_cast<int>(last - group + 1);
      }
    }
  }
}

void Surroundings::add_push(const Step& step, Source& source, Interactions& points) const {
  const Push& push = source.push;
  source.sample(step.tick, step.lead);
  PushPoint& point = points.pushes.emplace_back();
  point.body = source.where.body;
  point.position = to_lanes(source.where.position(step.d));
  point.limit = push.limit.value_or(std::numeric_limits<double>::infinity());
  if (push.anchor.empty()) {
    point.constant = to_lanes(source.value);
    point.constant_rate = to_lanes(source.rate);
    return;
  }
  point.constant = to_lanes(to_vector3(push.force));
  point.anchor = to_lanes(source.value);
  point.anchor_velocity = to_lanes(source.rate);
  point.stiffness = push.stiffness;
  point.damping = push.damping;
  const std::size_t index = points.pushes.size() - 1;
  if (index < earlier_pushes_.size() && earlier_pushes_[index].body == point.body) {
    point.force = earlier_pushes_[index].force;
  }
}

void Surroundings::complete(const Step& step, bool on_robot, Interactions& points) {
  earlier_pushes_.assign(points.pushes.begin(), points.pushes.end());
  points.pushes.clear();
  for (const int index : active_) {
    Source& source = sources_[index];
    if (source.push.torque.empty() && source.on_robot == on_robot) add_push(step, source, points);
  }
  points.dofs = static_cast<int>(step.dofs.size());
  points.jacobians.clear();
  points.rows.clear();
  points.responses.clear();
  for (PushPoint& push : points.pushes) {
    find_jacobian(step, push.body, to_vector(push.position), Matrix3::Identity());
    add_jacobian(step, push, points);
  }
  const auto add_contact = [&](ContactPoint& contact) {
    Matrix3 axes;
    axes << to_vector(contact.axes[0]), to_vector(contact.axes[1]), to_vector(contact.axes[2]);
    find_jacobian(step, contact.body, to_vector(contact.world_position), axes);
    add_jacobian(step, contact, points);
  };
  std::ranges::for_each(points.contacts, add_contact);
  for (ConstraintPoint& point : points.constraints) {
    if (point.limited_dof < 0) {
      add_contact(point);
    } else {
      jacobian_.setZero()(2, point.limited_dof) = point.limit_sign;
      add_jacobian(step, point, points);
    }
  }
  if (points.constraints.empty()) return;
  const std::size_t n = step.dofs.size();
  points.workspace.resize(std::max<std::size_t>(step.m.nv * step.m.nv, n * (n + 1)));
  mj_fullM(&step.m, &step.d, points.workspace.data());
  points.mass_matrix.clear();
  for (const int row : step.dofs) {
    for (const int column : step.dofs)
      points.mass_matrix.push_back(points.workspace[row * step.m.nv + column]);
  }
}

void Surroundings::find_jacobian(const Step& step, int body, const Vector3& position,
                                 const Matrix3& axes) {
  const mjModel& m = step.m;
  mj_jac(&m, &step.d, jacobian_.data(), nullptr, position.data(), body);
  if (step.lead > 0) {
    mj_jacDot(&m, &step.d, rate_.data(), nullptr, position.data(), body);
    jacobian_ += step.lead * rate_;
  }
  for (Eigen::Index dof = 0; dof < m.nv; ++dof) {
    jacobian_.col(dof) = axes.transpose() * Vector3(jacobian_.col(dof));
  }
}

void Surroundings::add_jacobian(const Step& step, Point& point, Interactions& points) {
  const mjModel& m = step.m;
  mj_solveM(&m, &step.d, response_.data(), jacobian_.data(), 3);

  point.on_tool = m.body_weldid[point.body] == step.tool;
  point.index = static_cast<int>(points.jacobians.size()) / points.dofs;
  const std::size_t first = points.responses.size();
  points.rows.resize(first + points.blocks());
  points.responses.resize(first + points.blocks());
  point.mobility = 0.0;
  for (int i = 0; i < points.dofs; ++i) {
    const int dof = step.dofs[i];
    points.jacobians.push_back(to_lanes(jacobian_.col(dof)));
    point.mobility += points.jacobians.back() * to_lanes(response_.col(dof));
    for (int axis = 0; axis < 3; ++axis) {
      points.rows[first + i / kLanes][axis][i % kLanes] = jacobian_(axis, dof);
      points.responses[first + i / kLanes][axis][i % kLanes] = response_(axis, dof);
    }
  }
  point.velocity = points.project(point, step.velocity);
}

}  // namespace drivetwin
