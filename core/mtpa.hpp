#pragma once

#include <cmath>

namespace drivetwin {

/// The d current that gives most torque per amp, for one joint or several; `saliency` is Lq - Ld.
/// It is the root of (Lq - Ld)(id^2 - iq^2) = psi id, in the form that holds down to no saliency.
template <class T>
[[gnu::always_inline]] inline T mtpa_current_d(const T& flux, const T& saliency,
                                               const T& current_q) {
  using std::sqrt;
  const T cross_flux = 2.0 * saliency * current_q;
  return -cross_flux * current_q / (flux + sqrt(flux * flux + cross_flux * cross_flux));
}

}  // namespace drivetwin
