#include "drivetwin/experiments/registry.hpp"

#include <array>

#include "drivetwin/controllers/admittance.hpp"
#include "drivetwin/controllers/cartesian_impedance.hpp"
#include "drivetwin/controllers/impedance.hpp"
#include "drivetwin/controllers/pid.hpp"
#include "drivetwin/controllers/stiffness_control.hpp"
#include "drivetwin/controllers/trajectories/paths.hpp"
#include "drivetwin/controllers/trajectories/signals.hpp"

namespace drivetwin {
namespace {

template <class Base, class... Kinds>
struct Registry {
  static std::vector<std::string> kinds() { return {std::string(Kinds::kKind)...}; }

  static std::unique_ptr<Base> make(std::string_view what, std::string_view kind) {
    constexpr std::array kMakers{&make_one<Kinds>...};
    return kMakers.at(index_of(what, kind, kinds()))();
  }

  template <class Kind>
  static std::unique_ptr<Base> make_one() {
    return std::make_unique<Kind>();
  }
};

using Controllers =
    Registry<Controller, Pid, Impedance, StiffnessControl, Admittance, CartesianImpedance>;
using Trajectories =
    Registry<Trajectory, Hold, Step, Ramp, MinimumJerk, Sine, Chirp, Line, Samples>;

}  // namespace

std::unique_ptr<Controller> make_controller(std::string_view kind) {
  return Controllers::make("controller", kind);
}

std::unique_ptr<Trajectory> make_trajectory(std::string_view kind) {
  return Trajectories::make("trajectory", kind);
}

std::vector<std::string> controller_kinds() { return Controllers::kinds(); }
std::vector<std::string> trajectory_kinds() { return Trajectories::kinds(); }

}  // namespace drivetwin
