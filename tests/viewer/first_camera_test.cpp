#include "drivetwin/viewer/first_camera.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>
#include <numbers>

#include "drivetwin/experiments/experiment.hpp"
#include "drivetwin/experiments/files.hpp"

namespace drivetwin::viewer {
namespace {

const Viewport kScene{Pixel::Zero(), {968, 675}};

/// A small arm on a turning base, which reaches out at `heading` degrees from the x axis.
Figure small_arm(double heading, const std::string& view) {
  const std::filesystem::path path =
      std::filesystem::path(testing::TempDir()) /
      fmt::format("drivetwin_{}.xml",
                  testing::UnitTest::GetInstance()->current_test_info()->name());
  write_atomically(path, fmt::format(R"(
    <mujoco>{}<worldbody><body euler="0 0 {}">
      <joint axis="0 0 1"/><geom type="capsule" fromto="0 0 0 0 0 0.1" size="0.02"/>
      <body pos="0 0 0.1">
        <joint axis="0 1 0"/><geom type="capsule" fromto="0 0 0 0.3 0 0" size="0.02"/>
        <site name="tip" pos="0.3 0 0"/>
      </body>
    </body></worldbody></mujoco>)",
                                     view, heading));
  const Experiment experiment(load_scenario(path.string()));
  std::filesystem::remove(path);
  return Figure(experiment.simulation());
}

void expect_side_view(const Figure& figure) {
  const Lens lens(figure.model(), first_camera(figure), kScene);
  const double across = (lens.pixel(figure.position(figure.tip())) - lens.pixel(figure.base())).x();
  EXPECT_GT(across, 0.4 * kScene.size.x());
  for (const Vector3& corner : figure.outline()) {
    EXPECT_LT((lens.pixel(corner) - kScene.size / 2).cwiseAbs().maxCoeff(), kScene.size.y() / 2);
  }
}

TEST(FirstCamera, ShowsAnArmFromTheSideWhicheverWayItPoints) {
  for (const double heading : {0, 90, 140, 180, 270}) expect_side_view(small_arm(heading, ""));
}

TEST(FirstCamera, LeavesAViewThatIsHeadOnOrFarAway) {
  expect_side_view(small_arm(0, R"(<visual><global azimuth="170" elevation="-20"/></visual>)"));
  expect_side_view(small_arm(0, R"(<statistic extent="1"/>
                                   <visual><global azimuth="80" elevation="-20"/></visual>)"));
}

TEST(FirstCamera, KeepsAGoodView) {
  const Figure figure(Experiment(load_scenario("playground")).simulation());
  const mjvCamera camera = first_camera(figure);
  EXPECT_EQ(camera.azimuth, figure.model().vis.global.azimuth);
  EXPECT_EQ(camera.lookat[0], figure.model().stat.center[0]);
}

TEST(FirstCamera, HasRoomForAWholeTurnOfALoneJoint) {
  Figure figure(Experiment(load_scenario("stiffness_rig")).simulation());
  const Lens lens(figure.model(), first_camera(figure), kScene);
  for (int i = 0; i < 16; ++i) {
    figure.pose({i * std::numbers::pi / 8});
    const Pixel tip = lens.pixel(figure.position(figure.tip()));
    EXPECT_LT(std::abs(tip.y() - kScene.size.y() / 2), 0.36 * kScene.size.y());
  }
}

}  // namespace
}  // namespace drivetwin::viewer
