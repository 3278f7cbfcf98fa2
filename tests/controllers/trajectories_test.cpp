#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "drivetwin/controllers/trajectories/paths.hpp"
#include "drivetwin/controllers/trajectories/signals.hpp"

namespace drivetwin {
namespace {

struct Point {
  Point(const Trajectory& path, double time, int size = 1)
      : position(size), velocity(size), acceleration(size) {
    path.sample(time, position, velocity, acceleration);
  }
  Vector position;
  Vector velocity;
  Vector acceleration;
};

template <class Path>
Path make(const Settings& settings, const Vector& origin = Vector::Ones(1)) {
  Path path;
  Parameters(path).set(settings);
  path.prepare(origin, nullptr);
  return path;
}

void expect_consistent_rates(const Trajectory& path, double first, double last) {
  constexpr double kStep = 1e-6;
  for (int k = 0; k < 50; ++k) {
    const double time = std::lerp(first, last, (k + 0.37) / 50);
    const Point before(path, time - kStep);
    const Point now(path, time);
    const Point after(path, time + kStep);
    EXPECT_NEAR(now.velocity[0], (after.position - before.position)[0] / (2 * kStep), 1e-5);
    EXPECT_NEAR(now.acceleration[0], (after.velocity - before.velocity)[0] / (2 * kStep), 1e-4);
  }
}

TEST(Trajectories, RatesAreTheDerivativesOfThePosition) {
  expect_consistent_rates(make<Sine>({{"fade_in", 1.0}, {"phase", 0.4}, {"start", 0.2}}), 0, 2);
  expect_consistent_rates(make<Ramp>({{"velocity", 2.0}, {"duration", 1.0}, {"start", 0.2}}), 0, 2);
  expect_consistent_rates(make<Chirp>({{"duration", 2.0}}), 0, 3);
  expect_consistent_rates(make<Chirp>({{"duration", 2.0}, {"sweep", "logarithmic"}}), 0, 3);
  expect_consistent_rates(make<MinimumJerk>({{"waypoints", List{2, -1, 0}}, {"start", 0.1}}), 0, 2);
  for (const char* interpolation : {"smooth", "linear"}) {
    expect_consistent_rates(make<Samples>({{"times", List{0, 0.3, 1, 1.2}},
                                           {"positions", List{1, 0, 2, 1}},
                                           {"interpolation", interpolation}}),
                            0, 2);
  }
}

TEST(Trajectories, StepJumpsAtItsStart) {
  const auto step = make<Step>({{"position", 3.0}, {"start", 0.5}});
  EXPECT_EQ(Point(step, 0.499).position[0], 1);
  EXPECT_EQ(Point(step, 0.5).position[0], 3);
}

TEST(Trajectories, ChirpEndsAtItsLastFrequency) {
  for (const char* sweep : {"linear", "logarithmic"}) {
    const auto chirp = make<Chirp>({{"amplitude", 1.0}, {"sweep", sweep}}, Vector::Zero(1));
    const Point end(chirp, 10 - 1e-9);
    const double cosine = std::sqrt(1 - end.position[0] * end.position[0]);
    EXPECT_NEAR(std::abs(end.velocity[0]) / cosine, 2 * std::numbers::pi * 10, 1e-4);
  }
}

// The best path from rest to rest cannot be bettered by making it pass through its own points.
TEST(Trajectories, WaypointsOnTheMinimumJerkCurveLeaveItUnchanged) {
  const auto curve = [](double s) { return 1 + std::pow(s, 3) * (10 - 15 * s + 6 * s * s); };
  const auto path = make<MinimumJerk>({{"waypoints", List{curve(0.15), curve(0.4), curve(0.9), 2}},
                                       {"times", List{0.3, 0.8, 1.8, 2}}});
  for (int k = 0; k <= 20; ++k) {
    EXPECT_NEAR(Point(path, 0.1 * k).position[0], curve(0.05 * k), 1e-12);
  }
}

TEST(Trajectories, MinimumJerkCanStopInEachWaypoint) {
  const auto path = make<MinimumJerk>({{"waypoints", List{2, 3}}, {"stop_at_waypoints", true}});
  EXPECT_EQ(Point(path, 0.5).position[0], 2);
  EXPECT_EQ(Point(path, 0.5).velocity[0], 0);
}

TEST(Trajectories, AFlatListWithOneValueAJointIsOneWaypoint) {
  const auto path = make<MinimumJerk>({{"waypoints", List{2, -3}}}, Vector::Zero(2));
  EXPECT_EQ(Point(path, 1, 2).position, Eigen::Vector2d(2, -3));
}

TEST(Trajectories, UnevenSamplesOfAParabolaGiveThatParabola) {
  const auto path =
      make<Samples>({{"times", List{0, 0.5, 0.7, 2}}, {"positions", List{0, 0.25, 0.49, 4}}});
  for (const double time : {0.1, 0.6, 1.5}) {
    EXPECT_NEAR(Point(path, time).position[0], time * time, 1e-12);
    EXPECT_NEAR(Point(path, time).acceleration[0], 2, 1e-9);
  }
}

TEST(Trajectories, ALineMovesAnAnchorWithoutARobot) {
  const auto line = make<Line>({{"displacement", List{2, 0, -4}}}, Vector3(1, 1, 1));
  EXPECT_TRUE(Point(line, 0.5, 3).position.isApprox(Vector3(2, 1, -1)));
}

TEST(Trajectories, BadInputIsRefused) {
  EXPECT_THROW(make<Hold>({{"position", List{1, 2}}}), InputError);
  EXPECT_THROW(make<Samples>({{"times", List{0, 0}}, {"positions", List{1, 2}}}), InputError);
  EXPECT_THROW(make<Samples>({{"times", List{0, 1, 2}}, {"positions", List{1, 2}}}), InputError);
  EXPECT_THROW(make<MinimumJerk>({{"waypoints", Table{{1, 2}}}}), InputError);
  EXPECT_THROW(make<Chirp>({{"start_frequency", 0.0}, {"sweep", "logarithmic"}}), InputError);
  EXPECT_THROW(
      make<Line>({{"position", List{1, 0, 0}}, {"displacement", List{1, 0, 0}}}, Vector3::Zero()),
      InputError);
}

}  // namespace
}  // namespace drivetwin
