#include "drivetwin/engine/drive/lanes.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "drivetwin/engine/drive/noise.hpp"

namespace drivetwin {
namespace {

TEST(Lanes, SineAndCosineMatchTheLibrary) {
  for (int i = -5000; i <= 5000; ++i) {
    const double turns = i * 0.0137;
    const Rotation r = rotation_of_turns(turns);
    ASSERT_NEAR(r.sin[1], std::sin(kTurn * turns), 2.5e-7);
    ASSERT_NEAR(r.cos[2], std::cos(kTurn * turns), 2.5e-7);
  }
}

TEST(Lanes, ExponentialMatchesTheLibrary) {
  for (int i = -100; i <= 100; ++i)
    ASSERT_NEAR(exp(Lanes(i * 0.1))[0] / std::exp(i * 0.1), 1, 1e-5);
}

TEST(Noise, IsWhiteWithUnitVarianceAndIndependentBetweenJoints) {
  constexpr int kSamples = 400000;
  NoiseStreams streams;
  for (int joint = 0; joint < kLanes; ++joint)
    streams.seed(joint, noise_key(0, NoiseSource::current_a, joint));
  Lanes mean;
  Lanes square;
  Lanes in_time;
  double across = 0;
  for (Tick tick = 0; tick < kSamples; ++tick) {
    const Lanes x = streams.at(tick);
    mean += x / kSamples;
    square += x * x / kSamples;
    in_time += x * streams.at(tick + 1) / kSamples;
    across += x[0] * x[1] / kSamples;
  }
  const double chance = 4 / std::sqrt(kSamples);
  EXPECT_NEAR(across, 0, chance);
  for (int joint = 0; joint < kLanes; ++joint) {
    EXPECT_NEAR(mean[joint], 0, chance);
    EXPECT_NEAR(square[joint], 1, 1.5 * chance);
    EXPECT_NEAR(in_time[joint], 0, chance);
  }
}

}  // namespace
}  // namespace drivetwin
