#include "drivetwin/controllers/tip_impedance.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <limits>

namespace drivetwin {
namespace {

constexpr double kDefaultBandwidth = 15;  // rad/s, in the lightest direction
/// A direction counts as lost when J J' has this share of its trace there.
constexpr double kLost = 0.004;
constexpr double kTiny = 1e-12;

Matrix3 to_rotation(const Vector3& turn) {
  return Eigen::AngleAxisd(turn.norm(), turn.normalized()).toRotationMatrix();
}

Matrix3 inverse_of(Matrix3 positive, double floor_share) {
  positive.diagonal().array() += floor_share * positive.trace() + kTiny;
  return positive.inverse();
}

}  // namespace

void TipImpedance::declare(Parameters& p) {
  p.vector3("force", &force, "N", {-1e6, 1e6},
            "What the site should exert on its surroundings, in the world frame");
  p.text("site", &site, "The site or body that it acts at; the tip if empty");
  p.vector3("rotation", &rotation, "rad", {-7, 7},
            "Turns the axes of the gains away from the world's: a rotation vector");
  p.number("posture_bandwidth", &posture_bandwidth, "rad/s", {0.1, 1e3},
           "How firmly the joints keep the target's posture where the site leaves them free");
}

Matrix3 TipImpedance::mobility(RobotModel& model, const Vector& position) {
  const Jacobian& jacobian = model.jacobian(position, site_);
  factor_ = model.inertia(position);
  mju_cholFactor(factor_.data(), model.joint_count(), kTiny);
  columns_ = jacobian.transpose();
  for (int axis = 0; axis < 3; ++axis) {
    double* column = columns_.col(axis).data();
    mju_cholSolve(column, factor_.data(), column, model.joint_count());
  }
  return jacobian.lazyProduct(columns_);
}

double TipImpedance::default_stiffness(RobotModel& model, const Tuning& tuning, double mass) const {
  const Jacobian& jacobian = model.jacobian(model.start_position(), site_);
  double spring = mass * kDefaultBandwidth * kDefaultBandwidth;
  for (int j = 0; j < jacobian.cols(); ++j) {
    spring = std::min(spring, tuning[j].max_stiffness() / (jacobian.col(j).squaredNorm() + kTiny));
  }
  return spring;
}

void TipImpedance::prepare(RobotModel& model, const Tuning& tuning, const Gains& gains) {
  const int count = model.joint_count();
  site_ = model.site(site);
  force_ = to_vector3(force);
  damping_ratio_ = gains.response.damping_ratio;
  inertia_ = each_joint(tuning, &JointTuning::inertia);
  posture_speed_ = posture_bandwidth;
  for (const JointTuning& joint : tuning) {
    posture_speed_ = std::min(posture_speed_, std::sqrt(joint.max_stiffness() / joint.inertia));
  }

  Eigen::SelfAdjointEigenSolver<Matrix3> modes;
  modes.computeDirect(mobility(model, model.start_position()), Eigen::EigenvaluesOnly);
  const double lightest = 1 / std::max(modes.eigenvalues().maxCoeff(), 1e-6);
  const Vector mass = spread("mass", gains.mass, Vector3::Constant(lightest));
  Vector usual = Vector3::Constant(default_stiffness(model, tuning, lightest));
  if (!gains.response.bandwidth.empty()) {
    usual = spread("bandwidth", gains.response.bandwidth, usual).cwiseAbs2().cwiseProduct(mass);
  }
  const Vector spring = spread("stiffness", gains.stiffness, usual);

  const Matrix3 axes = to_rotation(to_vector3(rotation));
  const auto along_axes = [&](const Vector3& values) -> Matrix3 {
    return axes * values.asDiagonal() * axes.transpose();
  };
  stiffness_ = along_axes(spring);
  // An axis without a spring still needs damping, or a force set-point would race along it.
  const Vector damped = (spring.array() > 0).select(spring, usual);
  stiffness_root_ = along_axes(damped.cwiseSqrt());
  damping_.reset();
  mass_.reset();
  if (!gains.mass.empty()) {
    mass_ = along_axes(mass);
    damping_ = along_axes(2 * damping_ratio_ * damped.cwiseProduct(mass).cwiseSqrt());
  }
  if (!gains.damping.empty()) damping_ = along_axes(spread("damping", gains.damping, usual));

  for (Matrix* matrix :
       {&joint_stiffness, &joint_damping, &joint_mass, &posture_stiffness_, &posture_inertia_}) {
    matrix->setZero(count, count);
  }
  error_.setZero(count);
  aimed_at_.setConstant(count, std::numeric_limits<double>::quiet_NaN());
}

void TipImpedance::aim(const Measurement& m) {
  if (m.target_position == aimed_at_) return;
  aimed_at_ = m.target_position;
  goal_ = m.model->site_position(aimed_at_, site_);
}

// 2 zeta K^1/2 (K^1/2 A K^1/2)^-1/2 K^1/2 gives each mode of spring and robot the same ratio.
Matrix3 TipImpedance::modal_damping(const Matrix3& mobility) const {
  Eigen::SelfAdjointEigenSolver<Matrix3> modes;
  modes.computeDirect(stiffness_root_ * mobility * stiffness_root_);
  const Vector3 squares = modes.eigenvalues().cwiseMax(1e-6 * modes.eigenvalues()[2] + kTiny);
  const Matrix3 shapes = stiffness_root_ * modes.eigenvectors();
  return 2 * damping_ratio_ * shapes * squares.cwiseSqrt().cwiseInverse().asDiagonal() *
         shapes.transpose();
}

void TipImpedance::add_at_site(const Jacobian& jacobian, const Matrix3& gain, Matrix& sum) {
  columns_ = jacobian.transpose().lazyProduct(gain);
  sum += columns_.lazyProduct(jacobian);
}

// H - J' (J H^-1 J')^-1 J, with H the joints' own inertias, is the inertia of the motions that
// leave the site in place. The second term below fades a direction out as the site loses it.
void TipImpedance::shape_posture(const Jacobian& jacobian) {
  const Matrix3 reach = jacobian.lazyProduct(jacobian.transpose());
  const double lost = kLost * reach.trace();
  columns_ = inertia_.cwiseInverse().asDiagonal() * jacobian.transpose();
  const Matrix3 mobility =
      jacobian.lazyProduct(columns_) + lost * lost / inertia_.maxCoeff() * inverse_of(reach, 1e-8);
  posture_inertia_ = inertia_.asDiagonal();
  add_at_site(jacobian, -inverse_of(mobility, 0), posture_inertia_);
  posture_stiffness_ = posture_speed_ * posture_speed_ * posture_inertia_;
}

void TipImpedance::shape(const Measurement& m, const Tuning& tuning) {
  const Matrix3 damping =
      damping_ ? *damping_ : modal_damping(mobility(*m.model, m.measured_position));
  const Jacobian& jacobian = m.model->jacobian(m.measured_position, site_);
  shape_posture(jacobian);
  joint_stiffness = posture_stiffness_;
  add_at_site(jacobian, stiffness_, joint_stiffness);
  joint_damping = 2 * posture_speed_ * posture_inertia_;
  add_at_site(jacobian, damping, joint_damping);
  joint_mass = mass_ ? posture_inertia_ : m.model->inertia(m.measured_position);
  if (mass_) add_at_site(jacobian, *mass_, joint_mass);
  if (damping_) return;
  for (int j = 0; j < joint_damping.rows(); ++j) {
    if (joint_damping(j, j) <= tuning[j].max_damping) continue;
    const double share = std::sqrt(tuning[j].max_damping / joint_damping(j, j));
    joint_damping.row(j) *= share;
    joint_damping.col(j) *= share;
  }
}

void TipImpedance::add_springs(const Measurement& m, const Vector& offset, Vector& torque) {
  const Jacobian& jacobian = m.model->jacobian(m.measured_position, site_);
  const Vector3 place =
      m.model->site_position(m.measured_position, site_) + jacobian.lazyProduct(offset);
  const Vector3 pull = stiffness_ * (goal_ - place);
  error_ = m.target_position - m.measured_position - offset;
  torque += jacobian.transpose().lazyProduct(pull) + posture_stiffness_.lazyProduct(error_);
}

void TipImpedance::add_force(const Measurement& m, Vector& torque) const {
  if (force.empty()) return;
  torque += m.model->jacobian(m.measured_position, site_).transpose().lazyProduct(force_);
}

}  // namespace drivetwin
