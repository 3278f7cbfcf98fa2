#include "drivetwin/viewer/figure.hpp"

#include <Eigen/Geometry>
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

namespace drivetwin::viewer {
namespace {

using RowMatrix3 = Eigen::Matrix<double, 3, 3, Eigen::RowMajor>;

Eigen::Map<const Vector3> vector_at(const mjtNum* array, std::ptrdiff_t index) {
  return Eigen::Map<const Vector3>(array + 3 * index);
}

struct Principal {
  Vector3 direction;
  double value;
};

/// The eigenvectors of a symmetric matrix, largest value first, without its null space.
std::vector<Principal> principal_axes(const Matrix3& matrix) {
  const double scale = matrix.trace();
  if (!(scale > 0)) return {};
  const Matrix3 scaled = matrix / scale;  // MuJoCo's tolerance is absolute
  Vector3 values;
  RowMatrix3 vectors;
  std::array<mjtNum, 4> rotation{};
  mju_eig3(values.data(), vectors.data(), rotation.data(), scaled.data());
  std::vector<Principal> axes;
  for (int i = 0; i < 3; ++i) {
    if (values[i] > 1e-6) axes.push_back({vectors.col(i), values[i] * scale});
  }
  return axes;
}

/// The inverse within the matrix's range. `damping` keeps it small near a singular pose.
Matrix3 pseudo_inverse(const Matrix3& matrix, double damping = 0) {
  Matrix3 inverse = Matrix3::Zero();
  for (const auto& [direction, value] : principal_axes(matrix)) {
    inverse += direction * direction.transpose() / (value + damping);
  }
  return inverse;
}

}  // namespace

double round_figure(double value) {
  const double decade = std::pow(10.0, std::floor(std::log10(value)));
  const std::array steps{decade, 2 * decade, 5 * decade, 10 * decade};
  return std::ranges::min(steps, {}, [&](double step) { return std::abs(std::log(step / value)); });
}

Figure::Figure(const Simulation& simulation)
    : mujoco_(simulation.mujoco_model()),
      joints_(simulation.robot().joints),
      is_link_(simulation.robot().has_body),
      tip_(simulation.tip()) {
  model().stat = simulation.robot().original->stat;  // as its author framed it
  pose(simulation.robot().start_pose);
  const List lever = levers();
  reach_ = std::max(std::ranges::max(lever), 0.25 * model().stat.extent);
  double strongest = 0;
  double bearable = std::numeric_limits<double>::infinity();
  for (std::size_t joint = 0; joint < lever.size(); ++joint) {
    const double limit = simulation.setup().drives[joint].limits.torque;
    strongest = std::max(strongest, limit);
    if (lever[joint] > 0) bearable = std::min(bearable, limit / lever[joint]);
  }
  firm_push_ = round_figure(std::min(0.4 * std::min(strongest / reach_, bearable), 1e4));
}

List Figure::levers() const {
  List lever(joints_.size());
  double length = 0;
  Vector3 end = position(tip_);
  for (int body = tip_.body; body != 0; body = model().body_parentid[body]) {
    const auto driven = std::ranges::find(joints_, model().body_jntadr[body]);
    if (driven == joints_.end()) continue;
    const Vector3 joint = vector_at(data().xanchor, model().body_jntadr[body]);
    length += (std::exchange(end, joint) - joint).norm();
    lever[driven - joints_.begin()] = length;
  }
  return lever;
}

void Figure::pose(const List& coordinates) {
  const MujocoGuard guard;
  std::ranges::copy(coordinates, data().qpos);
  mj_kinematics(&model(), &data());
  mj_comPos(&model(), &data());
}

void Figure::pose(const Frame& frame, const Vector& joint_positions) {
  List coordinates = frame.pose;
  for (int i = 0; i < joint_positions.size(); ++i) {
    coordinates[model().jnt_qposadr[joints_[i]]] = joint_positions[i];
  }
  pose(coordinates);
}

Vector3 Figure::handhold() const {
  const Vector3 tip = position(tip_);
  for (int body = tip_.body; body != 0; body = model().body_parentid[body]) {
    const Vector3 joint = position({body});
    if ((joint - tip).norm() < 0.15 * reach_) continue;
    // Between two joints an arm may be bent, and the straight line outside it.
    return body == tip_.body ? Vector3(0.45 * joint + 0.55 * tip) : joint;
  }
  return tip;
}

std::vector<Vector3> Figure::joint_axes() const {
  std::vector<Vector3> axes;
  axes.reserve(joints_.size());
  for (const int joint : joints_) axes.emplace_back(vector_at(data().xaxis, joint));
  return axes;
}

std::optional<Vector3> Figure::plane_normal() const {
  const std::vector<Vector3> axes = joint_axes();
  const bool parallel = std::ranges::all_of(
      axes, [&](const Vector3& axis) { return std::abs(axis.dot(axes.front())) > 0.999; });
  return parallel ? std::optional(axes.front()) : std::nullopt;
}

std::vector<Vector3> Figure::outline() const {
  std::vector<Vector3> corners{position(tip_)};
  const int root = model().body_rootid[tip_.body];
  for (std::ptrdiff_t geom = 0; geom < model().ngeom; ++geom) {
    const int body = model().geom_bodyid[geom];
    if (!is_link(body) && model().body_rootid[body] != root) continue;
    const Eigen::Map<const RowMatrix3> axes(data().geom_xmat + 9 * geom);
    for (int corner = 0; corner < 8; ++corner) {
      const Vector3 side((corner & 1) * 2 - 1, (corner & 2) - 1, (corner >> 2) * 2 - 1);
      const Vector3 local = vector_at(model().geom_aabb, 2 * geom) +
                            vector_at(model().geom_aabb, 2 * geom + 1).cwiseProduct(side);
      corners.emplace_back(vector_at(data().geom_xpos, geom) + axes * local);
    }
  }
  if (joints_.size() == 1) {
    const Vector3 hub = vector_at(data().xanchor, joints_.front());
    for (int quarter = 1; quarter < 4; ++quarter) {
      const Eigen::AngleAxisd turn(quarter * std::numbers::pi / 2, joint_axes().front());
      corners.emplace_back(hub + turn * (corners.front() - hub));
    }
  }
  return corners;
}

std::optional<Pick> Figure::pick(const Ray& ray, const Frame& frame) const {
  const MujocoGuard guard;
  mjvOption shown;
  mjv_defaultOption(&shown);
  int geom = -1;
  double nearest = mj_ray(&model(), &data(), ray.origin.data(), ray.direction.data(),
                          std::data(shown.geomgroup), true, -1, &geom, nullptr);
  if (geom < 0) nearest = std::numeric_limits<double>::infinity();

  Pick found;
  found.where.body = geom < 0 ? 0 : model().geom_bodyid[geom];
  found.kind = is_link(found.where.body) ? Pick::Kind::link : Pick::Kind::loose_body;
  for (int i = 0; std::cmp_less(i, frame.surfaces.size()); ++i) {
    const Slab slab(frame.surfaces[i], reach_);
    const double distance =
        mju_rayGeom(slab.centre.data(), slab.axes.data(), slab.half_size.data(), ray.origin.data(),
                    ray.direction.data(), mjGEOM_BOX, nullptr);
    if (!frame.surfaces[i].enabled || distance < 0 || distance > nearest) continue;
    nearest = distance;
    found.kind = Pick::Kind::surface;
    found.surface = i;
  }
  const std::ptrdiff_t body = found.where.body;
  if (found.kind != Pick::Kind::surface && model().body_treeid[body] < 0) return std::nullopt;

  found.point = ray.at(nearest);
  Eigen::Map<Vector3>(found.where.offset.data()) =
      Eigen::Map<const RowMatrix3>(data().xmat + 9 * body).transpose() *
      (found.point - vector_at(data().xpos, body));
  return found;
}

Jacobian Figure::jacobian(const Attachment& where) const {
  Eigen::Matrix<double, 3, Eigen::Dynamic, Eigen::RowMajor> all(3, model().nv);
  mj_jac(&model(), &data(), all.data(), nullptr, position(where).data(), where.body);
  Jacobian driven(3, joints_.size());
  for (int i = 0; i < driven.cols(); ++i) driven.col(i) = all.col(model().jnt_dofadr[joints_[i]]);
  return driven;
}

std::optional<Matrix3> Figure::compliance(const Attachment& where,
                                          const ControllerReport& report) const {
  const Jacobian at_point = jacobian(where);
  if (!report.tip_stiffness.isZero()) {
    // The point moves with the tip, by the least joint motion.
    const Jacobian at_tip = jacobian(tip_);
    const Matrix3 follows = at_point.lazyProduct(at_tip.transpose()) *
                            pseudo_inverse(at_tip.lazyProduct(at_tip.transpose()));
    return follows * pseudo_inverse(report.tip_stiffness) * follows.transpose();
  }
  if (!(report.stiffness_demand.array() > 0).all()) return std::nullopt;
  const Jacobian yielding = at_point * report.stiffness_demand.cwiseInverse().asDiagonal();
  return yielding.lazyProduct(at_point.transpose());
}

std::vector<StiffnessAxis> Figure::stiffness_axes(const ControllerReport& report) const {
  std::vector<StiffnessAxis> axes;
  for (const Principal& axis : principal_axes(compliance(tip_, report).value_or(Matrix3::Zero()))) {
    axes.insert(axes.begin(), {axis.direction, 1 / axis.value});
  }
  return axes;
}

Vector3 Figure::force_from(const Vector& torques, const Attachment& where) const {
  const Jacobian lever = jacobian(where);
  return pseudo_inverse(lever.lazyProduct(lever.transpose()), 1e-4 * reach_ * reach_) *
         lever.lazyProduct(torques);
}

Vector Figure::reach_for(const Vector3& goal, const Frame& frame, Vector start) {
  constexpr int kSteps = 60;  // of damped least squares
  for (int step = 0; step < kSteps; ++step) {
    pose(frame, start);
    const Jacobian lever = jacobian(tip_);
    Vector3 error = goal - position(tip_);
    error *= std::min(1.0, 0.05 * reach_ / std::max(error.norm(), 1e-12));
    const Vector3 pull =
        pseudo_inverse(lever.lazyProduct(lever.transpose()), 0.02 * reach_ * reach_) * error;
    start += lever.transpose().lazyProduct(pull);
    for (int i = 0; i < start.size(); ++i) {
      const mjtNum* range = model().jnt_range + std::ptrdiff_t{2} * joints_[i];
      if (model().jnt_limited[joints_[i]]) start[i] = std::clamp(start[i], range[0], range[1]);
    }
  }
  return start;
}

}  // namespace drivetwin::viewer
