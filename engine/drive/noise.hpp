#pragma once

// Noise is a function of seed, joint, source and tick, so it needs no state.

#include <cstdint>

#include "drivetwin/core/clock.hpp"
#include "drivetwin/engine/drive/lanes.hpp"

namespace drivetwin {

enum class NoiseSource {
  current_a,
  current_b,
  motor_encoder,
  link_encoder,
  torque_sensor,
  wrist_sensor,
  host_jitter,
  host_loss
};

/// The SplitMix64 mixing function (Steele, Lea and Flood, 2014).
DRIVETWIN_INLINE std::uint64_t scramble(std::uint64_t x) {
  x += 0x9e3779b97f4a7c15U;
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9U;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebU;
  return x ^ (x >> 31U);
}

inline std::uint64_t noise_key(int seed, NoiseSource source, int joint = 0) {
  return scramble(scramble(scramble(seed) + static_cast<std::uint64_t>(source)) + joint);
}

/// In [0, 1).
inline double uniform_noise(std::uint64_t key, Tick tick) {
  return static_cast<double>(scramble(key ^ scramble(tick)) >> 11U) * 0x1p-53;
}

/// Four independent streams with zero mean and unit variance.
class NoiseStreams {
 public:
  void seed(int lane, std::uint64_t key) { keys_[lane] = static_cast<std::uint32_t>(key); }

  /// The sum of four uniform bytes: close to Gaussian, but within 3.45 standard deviations.
  DRIVETWIN_INLINE Lanes at(Tick tick) const {
    // The constants are those of MurmurHash3's finaliser.
    Words x = (keys_ ^ static_cast<std::uint32_t>(scramble(tick))) * 0x85ebca6bU;
    x = (x ^ (x >> 13U)) * 0xc2b2ae35U;
    x ^= x >> 16U;
    x = (x & 0x00ff00ffU) + ((x >> 8U) & 0x00ff00ffU);
    x = (x & 0xffffU) + (x >> 16U);
    constexpr double kScale = 1 / 147.80054127;  // sqrt(4 (256^2 - 1) / 12)
    return (Lanes(__builtin_convertvector((Integers)x, Lanes::Raw)) - 510.0) * kScale;
  }

 private:
  using Words = std::uint32_t __attribute__((vector_size(4 * kLanes)));
  using Integers = std::int32_t __attribute__((vector_size(4 * kLanes)));
  Words keys_{};
};

}  // namespace drivetwin
