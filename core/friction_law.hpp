#pragma once

namespace drivetwin {

/// The size of the dry friction, for one joint (`double`) or several (lanes); the plant and the
/// controllers' models share it. `law` has the fields of `Drive::Friction`, and `load_share` is its
/// `load_driving` or `load_backdriving`. The viscous part, `law.viscous * velocity`, comes on top.
template <class Law, class T>
[[gnu::always_inline]] inline T dry_friction(const Law& law, const T& velocity, const T& abs_load,
                                             const T& load_share) {
  const T knee = law.stribeck_velocity * law.stribeck_velocity;
  return law.coulomb * (1.0 + law.stiction * knee / (knee + velocity * velocity)) +
         load_share * abs_load;
}

}  // namespace drivetwin
