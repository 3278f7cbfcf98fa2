#include "drivetwin/controllers/trajectories/paths.hpp"

#include <Eigen/LU>
#include <utility>

#include "drivetwin/controllers/table.hpp"
#include "drivetwin/controllers/trajectories/signals.hpp"
#include "drivetwin/core/clock.hpp"
#include "drivetwin/core/robot_model.hpp"

namespace drivetwin {
namespace {

constexpr Range kDurations{kTickPeriod, kLongestTime};

/// Moves `pose` until the site is at `goal`, by damped least squares. False if it cannot.
bool reach(RobotModel& model, const Attachment& site, const Vector3& goal, Vector& pose) {
  constexpr int kMostSteps = 200;
  constexpr double kExact = 1e-11;   // m
  constexpr double kEnough = 1e-6;   // m
  constexpr double kFarthest = 0.3;  // rad; more is a jump to another branch
  const Vector before = pose;
  Vector3 miss = goal - model.site_position(pose, site);
  for (int step = 0; step < kMostSteps && miss.norm() > kExact; ++step) {
    const Jacobian& jacobian = model.jacobian(pose, site);
    Matrix3 gram = jacobian * jacobian.transpose();
    gram.diagonal().array() += 1e-8 * gram.trace() + miss.squaredNorm();
    pose += jacobian.transpose() * (gram.inverse() * miss);
    miss = goal - model.site_position(pose, site);
  }
  return miss.norm() < kEnough && (pose - before).cwiseAbs().maxCoeff() < kFarthest;
}

void check_ranges(const RobotModel& model, const Vector& origin, const Vector& pose) {
  for (int j = 0; j < model.joint_count(); ++j) {
    const Range range = model.joint_range(j);
    if (pose[j] < std::min(range.min, origin[j]) || pose[j] > std::max(range.max, origin[j])) {
      throw InputError("the line takes joint '{}' out of its range, {:g} to {:g} rad",
                       model.joint_names()[j], range.min, range.max);
    }
  }
}

}  // namespace

void MinimumJerk::declare(Parameters& p) {
  p.number("waypoints", &waypoints, "rad", kAnyValue, "Positions to pass through, one a row");
  p.number("duration", &duration, "s", kDurations, "The whole time, shared evenly between them");
  p.number("times", &times, "s", kDurations, "When each is reached; outranks `duration`");
  p.flag("stop_at_waypoints", &stop_at_waypoints, "Come to rest in each, not only in the last");
  declare_start(p, &start);
}

void MinimumJerk::prepare(const Vector& origin, RobotModel* /*model*/) {
  Matrix goals = to_columns("waypoints", waypoints, origin.size());
  // A flat list with one value a joint is one waypoint.
  if (goals.cols() == origin.size() && waypoints.front().size() == 1 && times.size() <= 1) {
    goals = goals.row(0).transpose().eval();
  }
  const Eigen::Index count = goals.cols();
  if (!times.empty()) check_rising("times", times, count);
  List knot_times{0};
  for (Eigen::Index k = 0; k < count; ++k) {
    const double share = static_cast<double>(k + 1) / static_cast<double>(count);
    knot_times.push_back(times.empty() ? share * duration : times[k]);
  }
  Matrix knots(origin.size(), count + 1);
  knots.col(0) = origin;
  knots.rightCols(count) = goals;
  spline_ = Spline(std::move(knot_times), std::move(knots));
  if (!stop_at_waypoints) spline_.minimise_jerk();
}

void MinimumJerk::sample(double time, Vector& value, Vector& rate, Vector& acceleration) const {
  spline_.sample(time - start, value, rate, acceleration);
}

void Line::declare(Parameters& p) {
  p.vector3("position", &position, "m", kAnyValue, "Where the line ends, in the world frame");
  p.number("duration", &duration, "s", kDurations, "The time that it takes");
  p.vector3("displacement", &displacement, "m", kAnyValue,
            "From its beginning to its end, in place of `position`");
  p.text("site", &site, "The site or body that follows the line; the tip if empty");
  declare_start(p, &start);
}

Vector3 Line::travel_from(const Vector3& first) const {
  if (position.empty()) return to_vector3(displacement);
  if (!displacement.empty()) throw InputError("a line takes position or displacement, not both");
  return to_vector3(position) - first;
}

void Line::prepare(const Vector& origin, RobotModel* model) {
  if (model == nullptr) {
    if (origin.size() != 3) throw InputError("a line moves a point or a force, not joint torques");
    Matrix ends(3, 2);
    const Vector end = origin + travel_from(origin);
    ends << origin, end;
    spline_ = Spline({0, duration}, std::move(ends));
    return;
  }
  constexpr int kPieces = 128;
  const Attachment point = model->site(site);
  const Vector3 first = model->site_position(origin, point);
  const Vector3 travel = travel_from(first);
  List knot_times(kPieces + 1);
  Matrix knots(origin.size(), kPieces + 1);
  Vector pose = origin;
  for (int k = 0; k <= kPieces; ++k) {
    knot_times[k] = duration * k / kPieces;
    const Vector3 goal = first + minimum_jerk_progress(knot_times[k], duration).share * travel;
    if (!reach(*model, point, goal, pose)) {
      throw InputError("the line leaves the robot's reach at [{:.4g}, {:.4g}, {:.4g}] m", goal.x(),
                       goal.y(), goal.z());
    }
    check_ranges(*model, origin, pose);
    knots.col(k) = pose;
  }
  spline_ = Spline(std::move(knot_times), std::move(knots));
  spline_.minimise_jerk();
}

void Line::sample(double time, Vector& value, Vector& rate, Vector& acceleration) const {
  spline_.sample(time - start, value, rate, acceleration);
}

void Samples::declare(Parameters& p) {
  p.number("times", &times, "s", {0, kLongestTime}, "The time of each row; need not be even");
  p.number("positions", &positions, "rad", kAnyValue,
           "One row a time. The first and last hold before and after");
  p.choice("interpolation", &interpolation, {"smooth", "linear"},
           "Smooth has continuous acceleration; linear never overshoots");
  declare_start(p, &start);
}

void Samples::prepare(const Vector& origin, RobotModel* /*model*/) {
  check_rising("times", times, std::ssize(positions));
  spline_ = positions.empty() ? Spline({0}, origin)
                              : Spline(times, to_columns("positions", positions, origin.size()));
  spline_.differentiate();
}

void Samples::sample(double time, Vector& value, Vector& rate, Vector& acceleration) const {
  if (interpolation == Interpolation::linear) {
    spline_.sample_linear(time - start, value, rate, acceleration);
  } else {
    spline_.sample(time - start, value, rate, acceleration);
  }
}

}  // namespace drivetwin
