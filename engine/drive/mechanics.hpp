#pragma once

// The mechanical stage: gear, rotor and link, by leapfrog. Positions and torques belong to ticks,
// and velocities to the middles between them.
//
// A link that is light beside its gear rings faster than a tick can follow. For such a joint the
// gear torque gains the term c (rotor acceleration - link acceleration), c = h^2 K / 4 + h B.
// That is Newmark's step, stable for any inertia, and it reaches MuJoCo as a little armature.

#include "drivetwin/core/friction_law.hpp"
#include "drivetwin/engine/drive/rotor_angles.hpp"

namespace drivetwin {

DRIVETWIN_INLINE Lanes spring_torque(const GearLanes& g, const Lanes& twist) {
  const Lanes first = limit(twist, g.knee_twist[0]);
  const Lanes second = limit(twist, g.knee_twist[1]);
  return g.stiffness[0] * first + g.stiffness[1] * (second - first) +
         g.stiffness[2] * (twist - second);
}

/// The part of the twist that lies in the play, which gives way to any torque above the preload.
/// Hysteresis moves the strain at which the gear is slack, so that is found from the last torque.
DRIVETWIN_INLINE Lanes open_play(GearLanes& g, const Lanes& twist) {
  const Lanes from_slack = twist - (g.engaged_twist - g.elastic_torque * g.play_compliance);
  const Lanes preload_twist = g.preload * g.play_compliance;
  const Lanes beyond_preload = abs(from_slack) - preload_twist;
  g.in_play = ~(beyond_preload < 0.0) & (beyond_preload < g.half_play);
  g.on_flank = (beyond_preload > g.half_play) & (g.half_play > 0.0);
  return limit(from_slack - limit(from_slack, preload_twist), g.half_play);
}

/// It is idle within the play, and cannot make the teeth pull.
DRIVETWIN_INLINE Lanes damper_torque(const Block& b) {
  const GearLanes& g = b.gear;
  const Lanes damper = g.damping * (b.now.rotor_velocity * g.speed_ratio - b.now.link_velocity);
  if (!b.needs.play) return damper;
  const Mask pulling = g.on_flank & ((g.elastic_torque + damper) * g.elastic_torque < 0.0);
  return select(g.in_play, 0.0, select(pulling, -g.elastic_torque, damper));
}

/// What follows from the rotor's and the link's positions.
DRIVETWIN_INLINE void update_gear(Block& b, const RotorAngles& angles) {
  GearLanes& g = b.gear;
  const Rotation& error = angles.gear_error;
  g.speed_ratio = g.inverse_ratio + g.error_amplitude * g.error_periods * error.cos;
  b.now.gear_twist =
      ((b.rotor.turns + b.rotor.angle) * (kTurn * g.inverse_ratio) - b.now.link_position) +
      g.error_amplitude * error.sin;
  const Lanes engaged =
      b.needs.play ? b.now.gear_twist - open_play(g, b.now.gear_twist) : b.now.gear_twist;

  // Hysteresis: springs in series with sliders (Maxwell slip), whose loops close exactly.
  // What they carry on first loading is taken off the spring, so that it follows the catalogue.
  const Lanes stretch = engaged - g.engaged_twist;
  g.engaged_twist = engaged;
  g.elastic_torque = spring_torque(g, engaged);
#pragma GCC unroll 2
  for (int i = 0; i < 2; ++i) {
    const Lanes unslipped = g.slider[i] + stretch;
    g.slider[i] = limit(unslipped, g.slider_travel[i]);
    const Lanes torque = g.slider_stiffness[i] * g.slider[i];
    g.elastic_torque += torque - g.slider_stiffness[i] * limit(engaged, g.slider_travel[i]);
    b.recent_loss.hysteresis += torque * (unslipped - g.slider[i]) * kTickRate;
  }

  // For log and sensor, the last tick's implicit term stands in for the one that is yet to come.
  const Lanes implicit_torque = b.now.gear_torque - g.explicit_torque;
  g.explicit_torque = g.elastic_torque + damper_torque(b);
  b.now.gear_torque = g.explicit_torque + implicit_torque;
}

struct RotorStep {
  Lanes velocity;
  Lanes dry_torque;
};

/// Dry friction takes whatever torque would stop the rotor in this tick, up to its bound.
/// So a rotor below breakaway stands exactly still.
DRIVETWIN_INLINE RotorStep step_rotor(const Block& b, const Lanes& gear_torque,
                                      const Lanes& inertia, const Lanes& inverse_inertia) {
  const RotorLanes& r = b.rotor;
  const Lanes load = gear_torque * b.gear.speed_ratio;
  const Lanes stopping = (inertia * kTickRate * b.now.rotor_velocity + r.drive_torque) - load;
  const Lanes share = select(load * stopping > 0.0, r.load_driving, r.load_backdriving);
  const Lanes bound = dry_friction(r, b.now.rotor_velocity, abs(load), share) + b.motor.iron_drag;
  const Lanes dry = limit(stopping, bound);
  return {(stopping - dry) * (inverse_inertia * kTickPeriod * r.viscous_keep), dry};
}

/// The torque on the link, as far as it is known before the link's acceleration.
DRIVETWIN_INLINE void load_link(Block& b) {
  const GearLanes& g = b.gear;
  b.now.gear_torque = g.explicit_torque;
  if (b.needs.implicit_gear) {
    const Lanes inertia = b.rotor.inertia + g.implicit_inertia * g.inverse_ratio * g.inverse_ratio;
    const Lanes gained =
        step_rotor(b, b.now.gear_torque, inertia, 1.0 / inertia).velocity - b.now.rotor_velocity;
    b.now.gear_torque += g.implicit_inertia * g.speed_ratio * kTickRate * gained;
  }
  b.link_torque = b.now.gear_torque - g.link_damping * b.now.link_velocity;
}

/// New velocities, once the link's acceleration is known. Losses are torque times mean velocity.
DRIVETWIN_INLINE void accelerate(Block& b) {
  const GearLanes& g = b.gear;
  if (b.needs.implicit_gear) b.now.gear_torque -= g.link_implicit_inertia * b.link_acceleration;
  const RotorStep rotor =
      step_rotor(b, b.now.gear_torque, b.rotor.inertia, b.rotor.inverse_inertia);
  const Lanes rotor_mean = 0.5 * (b.now.rotor_velocity + rotor.velocity);
  const Lanes link_mean = b.now.link_velocity + b.link_acceleration * (kTickPeriod / 2);
  b.now.rotor_velocity = rotor.velocity;
  b.now.link_velocity += b.link_acceleration * kTickPeriod;

  const Lanes iron =
      limit(rotor.dry_torque, b.motor.iron_drag) + b.motor.iron_viscous * rotor.velocity;
  b.recent_loss.iron += iron * rotor_mean;
  b.recent_loss.friction +=
      (rotor.dry_torque + b.rotor.viscous * rotor.velocity - iron) * rotor_mean;
  b.recent_loss.damping +=
      (b.now.gear_torque - g.elastic_torque) * (rotor_mean * g.speed_ratio - link_mean) +
      g.link_damping * link_mean * link_mean;
  b.protection.recent_gear_torque = max(b.protection.recent_gear_torque, abs(b.now.gear_torque));
}

DRIVETWIN_INLINE void move(Block& b) {
  const Lanes angle = b.rotor.angle + b.now.rotor_velocity * (kTickPeriod / kTurn);
  const Lanes wraps = round(angle);
  b.rotor.turns += wraps;
  b.rotor.angle = angle - wraps;
  b.now.link_position += b.now.link_velocity * kTickPeriod;
}

}  // namespace drivetwin
