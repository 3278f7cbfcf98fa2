#pragma once

#include <cstddef>
#include <span>

#include "drivetwin/engine/channels.hpp"

namespace drivetwin {

/// Where a channel's value is kept: a group of signals, and the byte offset in it.
struct ChannelSource {
  enum class Group { time, pose, tick, slow, scene };

  Group group = Group::time;
  std::size_t offset = 0;
};

/// In the order of `all_channels`.
std::span<const ChannelSource> channel_sources();

}  // namespace drivetwin
