#include "drivetwin/engine/setup.hpp"

#include <Eigen/Geometry>
#include <numbers>

#include "drivetwin/core/clock.hpp"

namespace drivetwin {
namespace {

constexpr Range kPlace{-1e4, 1e4};
constexpr Range kLoad{-1e7, 1e7};

}  // namespace

void HostLink::declare(Parameters& p) {
  p.number("delay", &delay, "s", {0, 1},
           "From a measurement to its command's arrival at the drives");
  p.number("jitter", &jitter, "s", {0, 1},
           "Further delay, uniform from zero to this; order is kept");
  p.number("loss", &loss, "", {0, 1}, "Share of commands that never arrive");
}

void Options::declare(Parameters& p) {
  p.number("seed", &seed, "", {0, 2147483647}, "Of all noise");
  p.choice("stepping", &stepping, {"auto", "lockstep"},
           "Long MuJoCo steps where they are as accurate, or one for every tick");
  p.number("control_rate", &control_rate, "Hz", {1, kTickRate},
           "Of the controller; divides 20 kHz");
  p.number("handover_time", &handover_time, "s", {0, 60},
           "A change of gain, mode or controller in mid-run fades in over this");
  p.number("payload", &payload, "kg", {0, 1e4}, "A point mass at the tip");
  p.text("tip", &tip, "Site or body; if empty, the site 'tip' or the end of the last driven link");
  p.vector3("gravity", &gravity, "m/s2", {-1e3, 1e3}, "In place of the model's");
  p.number("start_position", &start_position, "rad", {-1e6, 1e6},
           "Of the driven joints; the model's first keyframe or reference pose if unset");
  p.number("start_velocity", &start_velocity, "rad/s", {-1e4, 1e4}, "Of the driven joints");
  p.number("wrist_sensor_noise", &wrist_sensor_noise, "N", {0, 1e3},
           "Of the force sensor on the tip's body, rms; none if the last drive has no noise");
  p.section("host", host);
  p.section("belief", belief);
}

void Surface::declare(Parameters& p) {
  p.flag("enabled", &enabled, "Off: nothing touches it");
  p.vector3("point", &point, "m", kPlace, "A point on the face; for a slab, its centre");
  p.vector3("normal", &normal, "", {-1e6, 1e6}, "Out of the face, towards the free side");
  p.number("stiffness", &stiffness, "N/m", {1e-3, 1e9},
           "Total normal force on one body over its deepest penetration");
  p.number("damping", &damping, "Ns/m", {0, 1e7}, "Stiffness x 1 ms if unset");
  p.number("friction", &friction, "", {0, 10}, "Coulomb's coefficient");
  p.vector3("size", &size, "m", {1e-4, 1e4},
            "Of a slab: length along the tangent, width, thickness; a half-space if unset");
  p.vector3("tangent", &tangent, "", {-1e6, 1e6},
            "Along the face; if unset, the world's x axis or, for a face across that, its z axis");
  p.number("wave_amplitude", &wave_amplitude, "m", {0, 1}, "Of sine waves along the tangent");
  p.number("wave_length", &wave_length, "m", {1e-3, 1e3}, "Of those waves");
  p.number("mass", &mass, "kg", {1e-3, 1e6},
           "The robot can push it away along its normal; fixed if unset");
  p.vector3("color", &color, "", {0, 1}, "Red, green and blue, for the viewer");
}

Matrix3 Surface::axes() const {
  const Vector3 out = to_vector3(normal).normalized();
  const Vector3 along =
      tangent.empty() ? Vector3::Unit(std::abs(out.x()) < 0.9 ? 0 : 2) : to_vector3(tangent);
  const Vector3 first = (along - along.dot(out) * out).normalized();
  Matrix3 axes;
  axes << first, out.cross(first), out;
  return axes;
}

void Surface::validate() const {
  const Vector3 out = to_vector3(normal);
  if (out.norm() < 1e-9) {
    throw InputError("surface.{}.normal = {}: must have a direction", name, to_text(normal));
  }
  if (!tangent.empty() && out.normalized().cross(to_vector3(tangent)).norm() < 1e-9) {
    throw InputError("surface.{}.tangent = {}: must not be along the normal", name,
                     to_text(tangent));
  }
  if (wave_amplitude > wave_length / (2 * std::numbers::pi)) {
    throw InputError(
        "surface.{}.wave_amplitude = {}: slopes must be at most 45 deg, so at most {:g} m", name,
        wave_amplitude, wave_length / (2 * std::numbers::pi));
  }
}

void Push::declare(Parameters& p) {
  p.text("at", &at, "A site, or a body's centre of mass, by name or as #ID; the tip if empty");
  p.vector3("point", &point, "m", kPlace, "Another point of that body, in its frame");
  p.vector3("force", &force, "N", kLoad, "In the world frame");
  p.number("torque", &torque, "Nm", kLoad, "On the driven joints, in place of a force");
  p.number("start", &start, "s", {0, kLongestTime}, "Absolute; the moment it is made if not given");
  p.number("duration", &duration, "s", {0, kLongestTime}, "Endless if unset");
  p.vector3("anchor", &anchor, "m", kPlace, "A spring pulls the point towards this one");
  p.number("stiffness", &stiffness, "N/m", {0, 1e9}, "Of that spring");
  p.number("damping", &damping, "Ns/m", {0, 1e7}, "Of that spring");
  p.number("limit", &limit, "N", {0, 1e7}, "Cap on the force");
}

void Push::validate() const {
  if (!torque.empty() && !(force.empty() && anchor.empty())) {
    throw InputError("push.{}: has a torque and a force or anchor; make them two pushes", name);
  }
  if (anchor.empty() && (stiffness > 0 || damping > 0)) {
    throw InputError("push.{}: stiffness and damping need an anchor", name);
  }
  if (duration && *duration > 0 && to_ticks(*duration) == 0) {
    throw InputError("push.{}.duration = {}: must be at least one tick, {} s", name, *duration,
                     kTickPeriod);
  }
}

Vector Push::trajectory_origin(int joints) const {
  if (!torque.empty()) return spread("push." + name + ".torque", torque, Vector::Zero(joints));
  return to_vector3(anchor.empty() ? force : anchor);
}

bool Push::ended_by(double time) const {
  return duration && to_ticks(start) + to_ticks(*duration) <= to_ticks(time);
}

}  // namespace drivetwin
