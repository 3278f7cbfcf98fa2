#pragma once

// Amplitude-invariant Clarke and Park transforms.

#include "drivetwin/engine/drive/lanes.hpp"

namespace drivetwin {

struct Phases {
  Lanes a, b, c;
};

/// In the stator's frame.
struct AlphaBeta {
  Lanes alpha, beta;
};

/// In the rotor's frame.
struct Dq {
  Lanes d, q;
};

DRIVETWIN_INLINE Lanes dot(const Dq& x, const Dq& y) { return x.d * y.d + x.q * y.q; }

DRIVETWIN_INLINE AlphaBeta clarke(const Phases& x) {
  return {(x.a + x.a - x.b - x.c) * (1.0 / 3), (x.b - x.c) * std::numbers::inv_sqrt3};
}

DRIVETWIN_INLINE Phases inverse_clarke(const AlphaBeta& x) {
  const Lanes across = x.beta * (std::numbers::sqrt3 / 2);
  return {x.alpha, across - 0.5 * x.alpha, -0.5 * x.alpha - across};
}

DRIVETWIN_INLINE Dq park(const AlphaBeta& x, const Rotation& r) {
  return {r.cos * x.alpha + r.sin * x.beta, r.cos * x.beta - r.sin * x.alpha};
}

DRIVETWIN_INLINE AlphaBeta inverse_park(const Dq& x, const Rotation& r) {
  return {r.cos * x.d - r.sin * x.q, r.sin * x.d + r.cos * x.q};
}

}  // namespace drivetwin
