#include <gtest/gtest.h>

#include "../count_allocations.hpp"
#include "drivetwin/controllers/admittance.hpp"
#include "drivetwin/controllers/cartesian_impedance.hpp"
#include "drivetwin/controllers/impedance.hpp"
#include "drivetwin/controllers/pid.hpp"
#include "drivetwin/controllers/stiffness_control.hpp"

#ifdef COUNTS_ALLOCATIONS
namespace drivetwin {
namespace {

RobotModel two_link_model() {
  RobotModel::Description robot;
  robot.model = share_model(
      mj_loadXML(DRIVETWIN_SOURCE_DIR "/models/robots/two_link.xml", nullptr, nullptr, 0));
  robot.joints = {0, 1};
  robot.joint_names = {"shoulder", "elbow"};
  Drive drive;
  drive.gear.ratio = 100;
  drive.gear.stiffness = {5e4};
  drive.gear.damping = 30;
  drive.friction.coulomb = 10;
  robot.drives = {drive, drive};
  robot.start_pose = {0.3, -0.9};
  robot.tip = find_attachment(*robot.model, "tip");
  robot.gravity = {0, 0, -9.81};
  return {robot, {}};
}

template <class Law>
long allocations_in_updates(Settings settings) {
  for (const char* part : {"observer", "torque_feedback", "notch", "backlash", "collision"}) {
    settings.emplace_back(std::string(part) + ".enabled", true);
  }
  Law law;
  Parameters(law).set(settings);
  Parameters(law).set({{"inverse_dynamics", true},
                       {"observer.source", "torque_sensor"},
                       {"friction.compensation", "sensor"},
                       {"collision.threshold", 1e3}});
  RobotModel model = two_link_model();
  Measurement m(2);
  m.model = &model;
  m.period = 1e-3;
  m.measured_position = m.target_position = model.start_position();
  Command command(2);
  ControllerReport report(2);
  law.prepare(model, m.period);
  law.reset(m);
  const long before = allocations;
  for (int step = 0; step < 100; ++step) {
    m.time += m.period;
    m.measured_position.array() += 1e-3;
    m.target_position.array() += 2e-3;
    if (step == 90) m.measured_torque.setConstant(1e5);
    command.clear();
    law.update(m, command);
    law.report(report);
  }
  const long count = allocations - before;
  EXPECT_TRUE(report.collision);
  return count;
}

TEST(Controllers, UpdatesAllocateNothing) {
  const List force{0, 0, 1};
  EXPECT_EQ(allocations_in_updates<Pid>({}), 0);
  EXPECT_EQ(allocations_in_updates<Impedance>({{"schedule.points", List{0, 1}}}), 0);
  EXPECT_EQ(allocations_in_updates<StiffnessControl>({{"identification.enabled", true}}), 0);
  EXPECT_EQ(allocations_in_updates<CartesianImpedance>({{"force", force}}), 0);
  EXPECT_EQ(allocations_in_updates<Admittance>({{"force", force}}), 0);
  EXPECT_EQ(allocations_in_updates<Admittance>({{"space", "joint"}, {"force_source", "wrist"}}), 0);
}

}  // namespace
}  // namespace drivetwin
#endif
