#include "drivetwin/core/attachment.hpp"

#include <algorithm>
#include <string>
#include <vector>

namespace drivetwin {
namespace {

using RowMatrix3 = Eigen::Matrix<double, 3, 3, Eigen::RowMajor>;

RowMatrix3 to_rotation(const mjtNum* quaternion) {
  RowMatrix3 rotation;
  mju_quat2Mat(rotation.data(), quaternion);
  return rotation;
}

Matrix3 point_inertia(double mass, const Vector3& arm) {
  return mass * (arm.squaredNorm() * Matrix3::Identity() - arm * arm.transpose());
}

/// MuJoCo keeps a body's bounding boxes, and some shortcuts, in its inertial frame.
void follow_inertial_frame(mjModel& m, const mjModel& original, int body) {
  const Matrix3 into_new = to_rotation(m.body_iquat + 4 * body).transpose();
  const Matrix3 turn = into_new * to_rotation(original.body_iquat + 4 * body);
  const Vector3 shift =
      into_new * (Vector3(original.body_ipos + 3 * body) - Vector3(m.body_ipos + 3 * body));
  for (int i = 0; i < m.body_bvhnum[body]; ++i) {
    const int box = 6 * (m.body_bvhadr[body] + i);
    Vector3::Map(m.bvh_aabb + box) = turn * Vector3(original.bvh_aabb + box) + shift;
    Vector3::Map(m.bvh_aabb + box + 3) = turn.cwiseAbs() * Vector3(original.bvh_aabb + box + 3);
  }
  m.body_sameframe[body] = mjSAMEFRAME_NONE;
  m.body_simple[body] = 0;
  std::fill_n(m.geom_sameframe + m.body_geomadr[body], m.body_geomnum[body], mjSAMEFRAME_NONE);
  for (int site = 0; site < m.nsite; ++site) {
    if (m.site_bodyid[site] == body) m.site_sameframe[site] = mjSAMEFRAME_NONE;
  }
}

void add_point_mass(mjModel& m, double mass, const Attachment& where) {
  const int body = where.body;
  const Vector3 point(where.offset.data());
  const Vector3 centre(m.body_ipos + 3 * body);
  const Matrix3 axes = to_rotation(m.body_iquat + 4 * body);
  const Vector3 new_centre =
      (m.body_mass[body] * centre + mass * point) / (m.body_mass[body] + mass);
  const Matrix3 inertia =
      axes * Vector3(m.body_inertia + 3 * body).asDiagonal() * axes.transpose() +
      point_inertia(m.body_mass[body], centre - new_centre) +
      point_inertia(mass, point - new_centre);
  RowMatrix3 new_axes;
  mju_eig3(m.body_inertia + 3 * body, new_axes.data(), m.body_iquat + 4 * body, inertia.data());
  Vector3::Map(m.body_ipos + 3 * body) = new_centre;
  m.body_mass[body] += mass;
}

}  // namespace

Vector3 Attachment::position(const mjData& data) const {
  return Vector3(data.xpos + 3 * body) +
         RowMatrix3::Map(data.xmat + 9 * body) * Vector3(offset.data());
}

Attachment site_attachment(const mjModel& model, int site) {
  const mjtNum* at = model.site_pos + 3 * site;
  return {model.site_bodyid[site], {at[0], at[1], at[2]}};
}

Attachment body_attachment(const mjModel& model, int body) {
  if (model.body_mass[body] == 0) return {body, {0, 0, 0}};  // a bare frame has no centre of mass
  const mjtNum* centre = model.body_ipos + 3 * body;
  return {body, {centre[0], centre[1], centre[2]}};
}

Attachment find_attachment(const mjModel& model, std::string_view name) {
  const std::string text(name);
  if (const int site = mj_name2id(&model, mjOBJ_SITE, text.c_str()); site >= 0) {
    return site_attachment(model, site);
  }
  if (const int body = mj_name2id(&model, mjOBJ_BODY, text.c_str()); body >= 0) {
    return body_attachment(model, body);
  }
  std::vector<std::string> known = object_names(model, mjOBJ_SITE, model.nsite);
  for (std::string& body : object_names(model, mjOBJ_BODY, model.nbody)) {
    known.push_back(std::move(body));
  }
  std::erase(known, "");
  throw_unknown("site or body", name, known);
}

void set_masses(const Mujoco& mujoco, const mjModel& original, double scale, double payload,
                const Attachment& where) {
  const MujocoGuard guard;
  mjModel& m = *mujoco.model();
  const int bodies = static_cast<int>(m.nbody);
  mju_scl(m.body_mass, original.body_mass, scale, bodies);
  mju_scl(m.body_inertia, original.body_inertia, scale, 3 * bodies);
  mju_copy(m.body_ipos, original.body_ipos, 3 * bodies);
  mju_copy(m.body_iquat, original.body_iquat, 4 * bodies);
  mju_copy(m.bvh_aabb, original.bvh_aabb, 6 * static_cast<int>(m.nbvhstatic));
  if (payload > 0) {
    add_point_mass(m, payload, where);
    follow_inertial_frame(m, original, where.body);
  }
  // mj_setConst works at the reference pose, in the data that it is given.
  const std::vector<mjtNum> pose(mujoco.data()->qpos, mujoco.data()->qpos + m.nq);
  mj_setConst(&m, mujoco.data());
  std::ranges::copy(pose, mujoco.data()->qpos);
}

}  // namespace drivetwin
