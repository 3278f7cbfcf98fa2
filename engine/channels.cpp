#include "drivetwin/engine/channels.hpp"

#include <algorithm>
#include <array>
#include <cstddef>

#include "drivetwin/core/error.hpp"
#include "drivetwin/engine/channel_sources.hpp"
#include "drivetwin/engine/drive/signals.hpp"

namespace drivetwin {
namespace {

struct Declaration {
  Channel channel;
  ChannelSource source;
};

using enum Channel::Shape;
using Group = ChannelSource::Group;
constexpr bool kOnRequest = false;

// A macro, so that a channel and the field that holds it cannot have different names.
#define DECLARE(Signals, group, shape, name, unit, ...)                          \
  Declaration {                                                                  \
    {#name, unit, shape, __VA_ARGS__}, { Group::group, offsetof(Signals, name) } \
  }
#define TICK(...) DECLARE(TickSignals, tick, joints, __VA_ARGS__)
#define SLOW(...) DECLARE(SlowSignals, slow, joints, __VA_ARGS__)
#define SCENE(...) DECLARE(SceneSignals, scene, __VA_ARGS__)

constexpr std::array kDeclarations{
    Declaration{{"time", "s", scalar, "Since the start of the simulation"}, {Group::time}},
    SLOW(target_position, "rad", "The controller's target, as of the last control period"),
    SLOW(target_velocity, "rad/s", "Its rate of change", kOnRequest),
    TICK(link_position, "rad", "Of the link"),
    TICK(link_velocity, "rad/s", "Of the link, over the last tick"),
    TICK(rotor_velocity, "rad/s", "At the motor shaft, over the last tick"),
    TICK(gear_twist, "rad", "The gear's input less the link, with the play"),
    TICK(gear_torque, "Nm", "From the gear on the link"),
    TICK(motor_torque, "Nm", "In the air gap, at the motor shaft, without cogging"),
    TICK(torque_command, "Nm", "The joint law's torque, after the torque limit"),
    TICK(current_d, "A", "In the rotor's true frame"),
    TICK(current_q, "A", "In the rotor's true frame"),
    SLOW(current_d_ref, "A", "The firmware's reference", kOnRequest),
    TICK(current_q_ref, "A", "The firmware's reference, after the current limit"),
    TICK(current_a, "A", "In the inverter's leg A", kOnRequest),
    TICK(current_b, "A", "In leg B", kOnRequest),
    TICK(current_c, "A", "In leg C", kOnRequest),
    SLOW(current_ripple, "A",
         "Of the q current within a tick, peak to peak; switched inverter only", kOnRequest),
    TICK(voltage_d, "V", "At the motor's terminals, mean over the last tick"),
    TICK(voltage_q, "V", "At the motor's terminals, mean over the last tick"),
    SLOW(voltage_headroom, "V", "What the current loop has left", kOnRequest),
    TICK(bus_voltage, "V", "At the inverter"),
    TICK(bus_current, "A", "Into the inverter", kOnRequest),
    SLOW(winding_temperature, "C", "Of the copper"),
    SLOW(housing_temperature, "C", "Of housing, magnets and gear", kOnRequest),
    SLOW(status, "", "A bit for each limit that binds and each fault that has tripped"),
    TICK(measured_position, "rad", "From the motor encoder, at the joint"),
    TICK(measured_velocity, "rad/s", "The drive's estimate, at the joint"),
    SLOW(measured_link_position, "rad", "From the link encoder, as of the last control period",
         kOnRequest),
    SLOW(measured_torque, "Nm", "From the joint torque sensor, as of the last control period"),
    SLOW(applied_torque, "Nm",
         "The drive's estimate from its currents, as of the last control period", kOnRequest),
    SLOW(flux_estimate, "Wb", "The magnet flux that the firmware believes", kOnRequest),
    SLOW(stiffness_demand, "Nm/rad", "What the controller means to give at the link"),
    SLOW(disturbance_estimate, "Nm", "The controller's estimate of the outside torque"),
    SLOW(collision, "", "1 on every joint once the controller has detected one", kOnRequest),
    TICK(push_torque, "Nm", "From pushes, on the joint", kOnRequest),
    SCENE(vector, tip_position, "m", "Of the tip"),
    SCENE(vector, push_force, "N", "All pushes on the robot"),
    SCENE(vector, contact_force, "N", "All contacts on the robot"),
    SCENE(scalar, contact_force_norm, "N", "The length of that vector", kOnRequest),
    Declaration{{"scene_position", "", coordinates, "MuJoCo's qpos, for replays and videos"},
                {Group::pose}},
};

template <class T>
constexpr auto column_of(T Declaration::* field) {
  std::array<T, kDeclarations.size()> column{};
  std::ranges::transform(kDeclarations, column.begin(), field);
  return column;
}

constexpr auto kChannels = column_of(&Declaration::channel);
constexpr auto kSources = column_of(&Declaration::source);

}  // namespace

std::span<const Channel> all_channels() { return kChannels; }
std::span<const ChannelSource> channel_sources() { return kSources; }

std::vector<std::string> channel_names() {
  std::vector<std::string> names;
  for (const Channel& channel : kChannels) names.emplace_back(channel.name);
  return names;
}

int channel_index(std::string_view name) {
  const auto* found = std::ranges::find(kChannels, name, &Channel::name);
  if (found == kChannels.end()) throw_unknown("channel", name, channel_names());
  return static_cast<int>(found - kChannels.begin());
}

}  // namespace drivetwin
