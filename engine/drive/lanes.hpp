#pragma once

#include <cstdint>
#include <numbers>

// Code on lanes is inlined into the tick loop, which is compiled once for each instruction set.
// It must be: each set returns lanes in other registers, so a real call (or a lambda) would crash.
#define DRIVETWIN_INLINE [[gnu::always_inline]] inline

namespace drivetwin {

inline constexpr int kLanes = 4;
inline constexpr double kTurn = 2 * std::numbers::pi;

/// A yes or no for each lane, as all bits or none; or a set of bits for each lane.
struct alignas(8 * kLanes) Mask {
  using Raw = std::int64_t __attribute__((vector_size(8 * kLanes)));
  Raw raw{};

  DRIVETWIN_INLINE friend Mask operator&(const Mask& a, const Mask& b) { return {a.raw & b.raw}; }
  DRIVETWIN_INLINE friend Mask operator|(const Mask& a, const Mask& b) { return {a.raw | b.raw}; }
  DRIVETWIN_INLINE Mask operator&(std::int64_t bits) const { return {raw & bits}; }
  DRIVETWIN_INLINE Mask operator~() const { return {~raw}; }
  [[nodiscard]] DRIVETWIN_INLINE Mask nonzero() const { return {raw != 0}; }
  [[nodiscard]] DRIVETWIN_INLINE bool any() const {
    return (raw[0] | raw[1] | raw[2] | raw[3]) != 0;
  }
  DRIVETWIN_INLINE bool operator[](int lane) const { return raw[lane] != 0; }
  void set(int lane, bool on) { raw[lane] = on ? -1 : 0; }
};

/// One number for each of four joints, or a 3-vector and a zero, with the operators of `double`.
struct alignas(8 * kLanes) Lanes {
  using Raw = double __attribute__((vector_size(8 * kLanes)));
  Raw raw{};

  Lanes() = default;
  DRIVETWIN_INLINE Lanes(double all) : raw{all, all, all, all} {}  // NOLINT(*-explicit-constructor)
  DRIVETWIN_INLINE Lanes(const Raw& lanes) : raw(lanes) {}         // NOLINT(*-explicit-constructor)
  DRIVETWIN_INLINE Lanes(double x, double y, double z) : raw{x, y, z, 0} {}

  DRIVETWIN_INLINE double operator[](int lane) const { return raw[lane]; }
  DRIVETWIN_INLINE double& operator[](int lane) { return reinterpret_cast<double*>(&raw)[lane]; }

  DRIVETWIN_INLINE friend Lanes operator+(const Lanes& a, const Lanes& b) { return a.raw + b.raw; }
  DRIVETWIN_INLINE friend Lanes operator-(const Lanes& a, const Lanes& b) { return a.raw - b.raw; }
  DRIVETWIN_INLINE friend Lanes operator*(const Lanes& a, const Lanes& b) { return a.raw * b.raw; }
  DRIVETWIN_INLINE friend Lanes operator/(const Lanes& a, const Lanes& b) { return a.raw / b.raw; }
  DRIVETWIN_INLINE friend Mask operator<(const Lanes& a, const Lanes& b) { return {a.raw < b.raw}; }
  DRIVETWIN_INLINE friend Mask operator>(const Lanes& a, const Lanes& b) { return {a.raw > b.raw}; }
  DRIVETWIN_INLINE Lanes operator-() const { return -raw; }
  DRIVETWIN_INLINE Lanes& operator+=(const Lanes& other) { return *this = *this + other; }
  DRIVETWIN_INLINE Lanes& operator-=(const Lanes& other) { return *this = *this - other; }
};

/// Consecutive lanes as one row of numbers.
DRIVETWIN_INLINE const double* numbers(const Lanes* lanes) {
  return reinterpret_cast<const double*>(lanes);
}

DRIVETWIN_INLINE Lanes select(const Mask& where, const Lanes& yes, const Lanes& no) {
  return (Lanes::Raw)((where.raw & (Mask::Raw)yes.raw) | (~where.raw & (Mask::Raw)no.raw));
}
DRIVETWIN_INLINE Lanes min(const Lanes& a, const Lanes& b) { return a.raw < b.raw ? a.raw : b.raw; }
DRIVETWIN_INLINE Lanes max(const Lanes& a, const Lanes& b) { return a.raw > b.raw ? a.raw : b.raw; }
DRIVETWIN_INLINE Lanes abs(const Lanes& x) { return (Lanes::Raw)((Mask::Raw)x.raw & INT64_MAX); }
DRIVETWIN_INLINE Lanes clamp(const Lanes& x, const Lanes& low, const Lanes& high) {
  return min(high, max(low, x));
}
/// Within plus or minus `bound`.
DRIVETWIN_INLINE Lanes limit(const Lanes& x, const Lanes& bound) { return clamp(x, -bound, bound); }

DRIVETWIN_INLINE Lanes sqrt(const Lanes& x) {
  return Lanes::Raw{__builtin_sqrt(x[0]), __builtin_sqrt(x[1]), __builtin_sqrt(x[2]),
                    __builtin_sqrt(x[3])};
}

DRIVETWIN_INLINE double sum(const Lanes& x) { return (x[0] + x[2]) + (x[1] + x[3]); }
DRIVETWIN_INLINE double dot(const Lanes& a, const Lanes& b) { return sum(a * b); }

/// To the nearest whole number, for magnitudes below 2^51: the sum has no room for a fraction.
DRIVETWIN_INLINE Lanes round(const Lanes& x) { return (x + 0x1.8p52) - 0x1.8p52; }

/// A set of bits as a number.
DRIVETWIN_INLINE Lanes to_number(const Mask& bits) {
  return Lanes((Lanes::Raw)(bits.raw | (Mask::Raw)Lanes(0x1p52).raw)) - 0x1p52;
}

/// Within 1e-5 for arguments up to 10 in magnitude.
DRIVETWIN_INLINE Lanes exp(const Lanes& x) {
  const Lanes y = x * (1.0 / 128);
  Lanes power = 1.0 + y * (1.0 + y * (0.5 + y * (1.0 / 6 + y * (1.0 / 24))));
  for (int i = 0; i < 7; ++i) power = power * power;
  return power;
}

/// The cosine and sine of an angle.
struct Rotation {
  Lanes cos = 1.0;
  Lanes sin;
};

/// Within 2e-7: Taylor series at half the angle, summed in pairs to keep the latency low.
DRIVETWIN_INLINE Rotation rotation_of_turns(const Lanes& turns) {
  const Lanes x = std::numbers::pi * (turns - round(turns));
  const Lanes x2 = x * x;
  const Lanes x4 = x2 * x2;
  const Lanes sin =
      x * ((1.0 - x2 * (1.0 / 6)) +
           x4 * ((1.0 / 120 - x2 * (1.0 / 5040)) + x4 * (1.0 / 362880 - x2 * (1.0 / 39916800))));
  const Lanes cos = (1.0 - x2 * 0.5) +
                    x4 * ((1.0 / 24 - x2 * (1.0 / 720)) +
                          x4 * ((1.0 / 40320 - x2 * (1.0 / 3628800)) + x4 * (1.0 / 479001600)));
  const Lanes twice_sin = sin + sin;
  return {1.0 - twice_sin * sin, twice_sin * cos};
}

/// Turned on by a small angle: within 3e-4 at half a radian.
DRIVETWIN_INLINE Rotation advanced(const Rotation& r, const Lanes& angle) {
  const Lanes square = angle * angle;
  const Lanes cos = 1.0 - square * (0.5 - square * (1.0 / 24));
  const Lanes sin = angle - angle * square * (1.0 / 6);
  return {r.cos * cos - r.sin * sin, r.sin * cos + r.cos * sin};
}

}  // namespace drivetwin
