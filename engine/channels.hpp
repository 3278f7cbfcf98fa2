#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace drivetwin {

/// One quantity that can be logged.
struct Channel {
  /// One column; one a joint; x, y and z in the world frame; or one for each MuJoCo coordinate.
  enum class Shape { scalar, joints, vector, coordinates };

  std::string_view name;
  std::string_view unit;
  Shape shape;
  std::string_view description;
  bool by_default = true;  // logged unless channels are chosen

  [[nodiscard]] int width(int joint_count, int coordinate_count) const {
    if (shape == Shape::joints) return joint_count;
    if (shape == Shape::coordinates) return coordinate_count;
    return shape == Shape::vector ? 3 : 1;
  }
};

/// Every channel, `time` first.
std::span<const Channel> all_channels();
std::vector<std::string> channel_names();
/// The position in `all_channels`. Throws InputError with the nearest name.
int channel_index(std::string_view name);

}  // namespace drivetwin
