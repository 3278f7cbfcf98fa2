#include <gtest/gtest.h>

#include <array>

#include "drivetwin/engine/simulation.hpp"

#include "../count_allocations.hpp"

#ifdef COUNTS_ALLOCATIONS

namespace drivetwin {
namespace {

class Swing : public Controller {
 public:
  [[nodiscard]] std::unique_ptr<Controller> clone() const override {
    return std::make_unique<Swing>();
  }
  void update(const Measurement& m, Command& command) override {
    command.torque = m.model->gravity(m.measured_position);
    command.position.setConstant(0.3 * std::sin(20 * m.time));
    command.stiffness.setConstant(20);
    command.damping.setConstant(0.5);
  }
};

Simulation pendulum_at_a_wall(Options::Stepping stepping) {
  mjSpec* spec = mj_parseXMLString(
      R"(<mujoco><worldbody><body><joint axis="0 1 0"/><geom pos="0.2 0 0" size="0.03"/></body>
         </worldbody></mujoco>)",
      nullptr, nullptr, 0);
  const auto robot = std::make_shared<Robot>(share_model(mj_compile(spec, nullptr)));
  mj_deleteSpec(spec);
  Setup setup;
  setup.options.stepping = stepping;
  setup.options.host.delay = 0.002;
  setup.drives.resize(1);
  setup.surfaces.emplace_back().point = {0, 0, -0.04};
  setup.pushes.emplace_back().force = {0, 0, -1};
  Simulation simulation(robot, setup);
  simulation.set_controller(std::make_unique<Swing>());
  return simulation;
}

TEST(Ticks, AllocateNothingInMotionContactAndLogging) {
  for (const auto stepping : {Options::Stepping::automatic, Options::Stepping::lockstep}) {
    Simulation simulation = pendulum_at_a_wall(stepping);
    simulation.advance(kTickRate);  // the first contact sizes its buffers
    const long before_log = allocations;
    Log log = simulation.open_log({}, 2 * Tick{kTickRate});
    const long before = allocations;
    ASSERT_GT(before, before_log) << "the count sees nothing";
    simulation.advance(2 * Tick{kTickRate}, &log);
    EXPECT_EQ(allocations, before);
    simulation.close_log(log);
    EXPECT_GT(log.peak("contact_force_norm")[0], 1);
  }
}

}  // namespace
}  // namespace drivetwin
#endif
