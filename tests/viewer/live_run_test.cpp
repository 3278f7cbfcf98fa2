#include "drivetwin/viewer/live_run.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <numbers>

#include "drivetwin/viewer/choices.hpp"
#include "drivetwin/viewer/replay.hpp"
#include "drivetwin/viewer/scope.hpp"

namespace drivetwin::viewer {
namespace {

/// A look at the arm's plane from the front.
Ray towards(const Vector3& point) { return {point - Vector3(0, 3, 0), Vector3::UnitY()}; }

class Playground : public testing::Test {
 protected:
  explicit Playground(const char* name = "playground") : experiment(load_scenario(name)) {
    live.work_limit = 1e6;
  }

  void wait(double seconds, double frame = 0.02) {
    for (long i = 0; i < std::lround(seconds / frame); ++i) live.advance(frame);
  }
  Vector3 read(std::string_view channel, int arm = 0) {
    return to_vector3(live.simulation(arm).read(channel));
  }
  Vector3 tip(int arm = 0) { return read("tip_position", arm); }
  Pick pick(const Vector3& point) {
    Figure figure(live.simulation(0));
    figure.pose(live.frame(0).pose);
    return figure.pick(towards(point), live.frame(0)).value();
  }
  void drag(const Vector3& from, const Vector3& way) {
    live.grab(pick(from));
    live.drag(towards(from + way));
  }
  double peak(const std::string& column) {
    const Recording& rows = live.recording(0);
    const Curve curve = envelope(rows, rows.column(column).value(), live.span(), 10);
    return std::ranges::max(curve.y);
  }

  Experiment experiment;
  LiveRun live{experiment};
};

class FreeArm : public Playground {
 protected:
  FreeArm() : Playground("two_link") {}
};

TEST_F(FreeArm, KeepsToTheClockAtAnyFrameRateAndSpeed) {
  wait(1, 1.0 / 144);
  wait(1, 1.0 / 3);
  EXPECT_NEAR(live.time(), 2, kTickPeriod);
  live.speed = 1e-3;
  wait(1, 1.0 / 60);
  EXPECT_NEAR(live.time(), 2.001, kTickPeriod);
  const Tick before = experiment.simulation().tick();
  live.step();
  wait(1);
  EXPECT_EQ(experiment.simulation().tick(), before + 1);
}

TEST_F(FreeArm, MeasuresTheStiffnessOfTwoKnownSprings) {
  live.arm(0).choose_controller("soft");
  live.set({{"controller.stiffness", List{3000, 1000}}});
  wait(1);
  const Vector3 start = tip();
  live.grab(pick(start));
  for (int i = 0; i <= 200; ++i) {
    live.drag(towards(start + Vector3(0, 0, 0.25 * std::sin(std::numbers::pi * i / 200))));
    live.advance(0.02);
  }
  const double elbow_lever = 0.6 * std::cos(0.3 - 0.9);
  const double shoulder_lever = 0.8 * std::cos(0.3) + elbow_lever;
  const double expected =
      1 / (std::pow(shoulder_lever, 2) / 3000 + std::pow(elbow_lever, 2) / 1000);
  const Pull& pull = live.arm(0).pulls().back();
  EXPECT_NEAR(pull.demanded_stiffness().value() / expected, 1, 0.1);
  EXPECT_NEAR(pull.fitted_stiffness().value() / expected, 1, 0.1);
}

TEST_F(FreeArm, ControllersChangeWithoutAJumpAndKeepTheirGains) {
  live.arm(0).choose_controller("impedance");
  live.set({{"controller.stiffness", 1234.0}});
  wait(0.5);
  const Vector3 start = tip();
  for (const std::string& choice : controller_choices()) {
    live.arm(0).choose_controller(choice);
    EXPECT_EQ(live.arm(0).controller(), choice);
    for (int i = 0; i < 25; ++i) {
      live.advance(0.02);
      ASSERT_LT((tip() - start).norm(), 2e-3) << choice;
    }
  }
  live.arm(0).choose_controller("impedance");
  EXPECT_EQ(experiment.get("controller.stiffness"), Value(1234.0));
}

TEST_F(FreeArm, FollowsADraggedTargetWithinItsLimits) {
  live.arm(0).choose_controller("precise");
  const Vector3 goal = tip() + Vector3(-0.3, 0, 0.5);
  live.grab({.kind = Pick::Kind::target, .point = tip(), .where = {}});
  live.drag(towards(goal));
  wait(0.1);
  live.release();
  wait(2.5);
  EXPECT_LT((tip() - goal).norm(), 3e-3);
  EXPECT_EQ(peak("status.shoulder") + peak("status.elbow"), 0);
}

TEST_F(FreeArm, ATapHasItsStatedImpulse) {
  wait(0.1);
  live.tap();
  wait(0.2);
  const Recording& rows = live.recording(0);
  double impulse = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    impulse -= 1e-3 * rows.row(i)[rows.column("push_force.z").value()];
  }
  EXPECT_NEAR(impulse, live.tap_force * LiveRun::kTapTime, 1e-9);
}

TEST_F(FreeArm, AWeightPullsItDownAndResetTakesItOff) {
  live.arm(0).choose_controller("soft");
  wait(0.1);
  const Vector3 start = tip();
  live.toggle_weight();
  wait(2);
  EXPECT_LT(tip().z(), start.z() - 0.02);
  live.reset();
  EXPECT_EQ(live.time(), 0);
  EXPECT_EQ(experiment.get("payload"), Value(2.0));
}

TEST_F(FreeArm, ScrubsBackAMinuteAndHoldsNoMore) {
  wait(30, 1);
  drag(tip(), {0, 0, 0.3});
  wait(1);
  const Frame then = live.frame(0);
  live.release();
  wait(30, 1);
  const std::size_t rows = live.recording(0).size();
  wait(10, 1);
  EXPECT_EQ(live.recording(0).size(), rows);
  EXPECT_NEAR(live.span().max - live.span().min, 60, 0.02);
  EXPECT_NE(live.frame(0).pose, then.pose);
  live.seek(then.time);
  EXPECT_EQ(live.frame(0).pose, then.pose);
  EXPECT_TRUE(live.frame(0).grip);
  EXPECT_NEAR(experiment.simulation().time(), 71, 1e-9);
}

TEST_F(FreeArm, ThePastIsShownWithTheControllerThatItHad) {
  live.choose_controller(0, "precise");
  wait(0.2);
  live.choose_controller(0, "soft");
  wait(0.2);
  live.seek(0.1);
  EXPECT_EQ(live.frame(0).controller, "precise");
  live.choose_controller(0, "pid");
  EXPECT_EQ(live.frame(0).controller, "pid");
}

TEST_F(Playground, SoftIsSuggestedFromTheFirstDragToTheFirstSwitch) {
  EXPECT_FALSE(live.suggestion());
  drag(tip(), {0, 0, 0.1});
  live.release();
  EXPECT_EQ(live.suggestion(), "soft");
  live.arm(0).choose_controller("soft");
  EXPECT_FALSE(live.suggestion());
}

TEST_F(Playground, ASuggestionThatIsIgnoredGoesAway) {
  for (int i = 0; i < 4; ++i) drag(tip(), {0, 0, 0.1});
  EXPECT_FALSE(live.suggestion());
}

TEST_F(Playground, TwoArmsUnderOneControllerMoveAlike) {
  wait(0.1);
  live.set_side_by_side(true);
  live.arm(0).choose_controller("soft");
  const Vector3 start = tip();
  drag(start, {0, 0, 0.3});
  live.tap();
  wait(0.5);
  EXPECT_GT((tip(0) - start).norm(), 0.02);
  EXPECT_EQ(tip(0), tip(1));
}

TEST_F(Playground, TwoArmsGetTheSameForceHoweverTheyGiveWay) {
  wait(0.1);
  live.set_side_by_side(true);
  live.toggle_weight();  // parts them, so that they are not grabbed at one place
  wait(1);
  const std::array start{tip(0), tip(1)};
  drag(start[0], {0, 0, 0.35});
  for (int i = 0; i < 100; ++i) {
    live.advance(0.02);
    ASSERT_EQ(read("push_force", 0), read("push_force", 1));
  }
  EXPECT_LT((read("push_force") - Vector3(0, 0, 50)).norm(), 0.1);
  EXPECT_GT((tip(1) - start[1]).norm(), 10 * (tip(0) - start[0]).norm());
  live.drag(towards(start[0] + Vector3(0, 0, 1)));
  wait(0.3);
  EXPECT_NEAR(read("push_force", 1).norm(), live.hand_limit, 1e-9);
  live.release();
  wait(0.1);
  Experiment again(live.scenario(1));
  again.advance(live.simulation(1).tick());
  EXPECT_EQ(again.simulation().read("scene_position"), live.frame(1).pose);
}

TEST_F(Playground, TheWallCanBePushedIntoTheArm) {
  live.arm(0).choose_controller("soft");
  drag({1.24, 0, 0.3}, {-0.16, 0, 0.1});
  wait(2);
  EXPECT_NEAR(tip().x() + 0.03, 1.05, 5e-3);
  live.reset();
  EXPECT_EQ(experiment.get("surface.wall.point"), Value(List{1.21, 0, 0.08}));
}

TEST_F(Playground, TheBoxCanBeLifted) {
  const double start = live.frame(0).pose.at(4);
  drag({0.64, 0, -0.15}, {0, 0, 0.2});
  wait(1);
  EXPECT_NEAR(live.frame(0).pose.at(4) - start, 0.2 - 9.81 / (100 / 0.28), 0.06);
}

TEST_F(Playground, TheScopeTriggersOnTheBallAndShowsEveryTick) {
  History& history = live.arm(0).history();
  history.set_detailed(true);
  Scope scope;
  scope.window = {0, 0.1};
  scope.arm_trigger();
  wait(0.1);
  live.throw_ball();
  for (int i = 0; i < 50; ++i) {
    live.advance(0.02);
    scope.update(history.recording(), history.detail(), live.time());
  }
  ASSERT_TRUE(scope.is_held());
  const double hit = scope.trigger_time().value();
  EXPECT_NEAR(hit, 0.43, 0.03);
  const Recording& rows = scope.source();
  EXPECT_NEAR(rows.time(1) - rows.time(0), kTickPeriod, 1e-12);
  EXPECT_EQ(rows.value("contact_force_norm", hit - 2 * kTickPeriod), 0);
  EXPECT_GT(rows.value("contact_force_norm", hit + 1e-3), 10);
}

TEST_F(Playground, AnExportedLogReplaysWhatWasSeen) {
  wait(0.1);
  live.throw_ball();
  live.toggle_weight();
  experiment.schedule(0.3, {{"surface.wall.point[0]", 1.4}});
  drag({1.24, 0, 0.3}, {0.1, 0, 0});
  wait(0.5);
  const Frame seen = live.frame(0);
  wait(0.2);
  const std::filesystem::path path =
      std::filesystem::path(testing::TempDir()) / "drivetwin_seen.csv";
  live.export_csv(0, path);
  const std::unique_ptr<Replay> replay = open_log(path, "");
  std::filesystem::remove(path);
  std::filesystem::remove(scenario_beside(path));
  replay->seek(seen.time);
  EXPECT_EQ(replay->frame(0).pose, seen.pose);
  EXPECT_EQ(replay->frame(0).surfaces, seen.surfaces);
  EXPECT_EQ(replay->frame(0).weight, seen.weight);
}

TEST(Pull, TheFirstFirmPullIsPositiveAndDampingIsNotTakenForStiffness) {
  Pull pull("soft");
  pull.add({Vector3::Zero(), {0, 0, 0.01}, {}});
  for (int i = 1; i < 300; ++i) {
    const Vector3 deflection(0, 0, -0.1 * (1 - std::cos(i / 100.0)));
    const Vector3 velocity(0, 0, -0.1 * std::sin(i / 100.0));
    pull.add({deflection, 300 * deflection + 200 * velocity, {}});
  }
  EXPECT_GT(pull.curve().x.back(), 0.19);
  EXPECT_NEAR(pull.fitted_stiffness().value(), 300, 1);
  EXPECT_FALSE(pull.demanded_stiffness());
  for (int i = 0; i < 200; ++i) pull.add({{0.01, 0, 0}, {40, 0, 0}, {}});
  EXPECT_FALSE(pull.fitted_stiffness());
}

TEST(Lens, ARayThroughAPointsPixelMeetsIt) {
  const Experiment experiment(load_scenario("two_link"));
  const mjModel& model = experiment.simulation().mujoco_model();
  mjvCamera camera;
  mjv_defaultFreeCamera(&model, &camera);
  const Lens lens(model, camera, {{400, 0}, {400, 700}});
  const Vector3 point(1.1, 0, 0.3);
  EXPECT_LT((lens.ray(lens.pixel(point)).cross(point, Vector3::UnitY()).value() - point).norm(),
            1e-12);
  EXPECT_LT((lens.pixel(Vector3(std::data(camera.lookat))) - Pixel(600, 350)).norm(), 1e-9);
}

}  // namespace
}  // namespace drivetwin::viewer
