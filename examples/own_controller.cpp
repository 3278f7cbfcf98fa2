// A controller of your own that reuses the built-in observer: a soft spring that still holds its
// pose against a lasting load, because the observer slowly takes that load over.

#include <cstdio>
#include <drivetwin/controllers/parts/disturbance_observer.hpp>
#include <drivetwin/experiments/experiment.hpp>
#include <memory>

namespace dt = drivetwin;

class PatientSpring final : public dt::Controller {
 public:
  PatientSpring() { observer_.bandwidth = 4; }

  [[nodiscard]] std::unique_ptr<dt::Controller> clone() const override {
    return std::make_unique<PatientSpring>(*this);
  }
  void prepare(dt::RobotModel& model, double period) override {
    observer_.prepare(model, period);
    const dt::Vector inertia = model.inertia(model.start_position()).diagonal();
    constexpr double kBandwidth = 10;  // rad/s, critically damped
    stiffness_ = kBandwidth * kBandwidth * inertia;
    damping_ = 2 * kBandwidth * inertia;
  }
  void reset(const dt::Measurement& /*m*/) override { observer_.reset(); }
  void update(const dt::Measurement& m, dt::Command& command) override {
    observer_.update(m);
    command.position = m.target_position;
    command.velocity = m.target_velocity;
    command.stiffness = stiffness_;
    command.damping = damping_;
    command.torque = m.model->gravity(m.measured_position) - observer_.total();
  }
  void report(dt::ControllerReport& report) const override {
    report.stiffness_demand = stiffness_;
    report.disturbance_estimate = observer_.estimate();
  }
  void archive(dt::Archive& archive) override { archive(observer_); }

 private:
  dt::DisturbanceObserver observer_;
  dt::Vector stiffness_;
  dt::Vector damping_;
};

int main() {
  dt::Experiment experiment(dt::load_scenario("two_link"));
  experiment.set_controller(std::make_unique<PatientSpring>());
  experiment.set({{"push.load.at", "tip"},
                  {"push.load.force", dt::List{0, 0, -60}},
                  {"push.load.start", 0.1}});

  const auto height = [&] { return experiment.simulation().read("tip_position")[2]; };
  const double start = height();
  for (const double duration : {0.4, 3.6}) {
    experiment.run(duration);
    std::printf("At %.1f s the tip is %.1f mm down.\n", experiment.simulation().time(),
                1000 * (start - height()));
  }
}
