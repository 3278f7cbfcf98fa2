#include <cmath>
#include <drivetwin/experiments/experiment.hpp>
#include <iostream>

/// Runs a bundled scenario under two controllers. Both must bring the elbow to its target.
int main() {
  for (const char* controller : {"pid", "impedance"}) {
    drivetwin::Experiment experiment(drivetwin::load_scenario("two_link"));
    experiment.set("controller", controller);
    experiment.set("target", drivetwin::List{0.3, -0.8});
    const drivetwin::Log log = experiment.run(2.0);
    const double elbow = log.at(log.size() - 1, log.column("link_position"), 1);
    std::cout << controller << ": the elbow ends at " << elbow << " rad\n";
    if (!(std::abs(elbow + 0.8) < 0.03)) return 1;
  }
}
