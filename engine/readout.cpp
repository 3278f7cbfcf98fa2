// Reading a simulation: channels, logs, energy and forces. None of it changes the run.

#include <algorithm>
#include <cmath>

#include "drivetwin/engine/channel_sources.hpp"
#include "drivetwin/engine/coupling/vectors.hpp"
#include "drivetwin/engine/simulation_state.hpp"

namespace drivetwin {
namespace {

using Group = ChannelSource::Group;

const double* field(const void* signals, std::size_t offset) {
  return reinterpret_cast<const double*>(static_cast<const char*>(signals) + offset);
}

}  // namespace

void Simulation::State::read(int channel, double* values, bool peaks) const {
  const auto [group, offset] = channel_sources()[channel];
  if (group == Group::time) {
    *values = to_seconds(tick);
  } else if (group == Group::pose) {
    mechanism.read_pose(values, drives.blocks);
  } else if (group == Group::scene) {
    std::copy_n(field(peaks ? &mechanism.peak : &mechanism.now, offset),
                all_channels()[channel].width(0, 0), values);
  } else {
    for (int j = 0; j < drives.joint_count(); ++j) {
      const Block& b = drives.blocks[j / kLanes];
      values[j] =
          (group == Group::tick ? field(peaks ? &b.peak : &b.now, offset)
                                : field(peaks ? &b.slow_peak : &b.slow, offset))[j % kLanes];
    }
  }
}

void Simulation::State::add_sample(Log& log) const {
  const std::span<double> row = log.add_row();
  const std::span<const ChannelSource> sources = channel_sources();
  const Block* blocks = drives.blocks.data();
  for (const Log::Column& column : log.columns()) {
    double* values = &row[column.offset];
    const auto [group, offset] = sources[column.channel];
    // Most columns are of joints: copy a whole block at a time where the row has room for it.
    const bool of_joints = group == Group::tick || group == Group::slow;
    if (!of_joints || column.offset + column.width + kLanes > std::ssize(row)) {
      read(column.channel, values);
      continue;
    }
    const std::size_t start =
        offset + (group == Group::tick ? offsetof(Block, now) : offsetof(Block, slow));
    for (int j = 0; j < column.width; j += kLanes) {
      std::copy_n(field(&blocks[j / kLanes], start), kLanes, values + j);
    }
  }
}

Energy Simulation::State::energy() const {
  Energy energy;
  energy.passive_work = edit_work;
  drives.account(energy);
  if (divergence.empty()) mechanism.account(energy, drives.blocks);
  return energy;
}

Log Simulation::open_log(const LogOptions& options, Tick end) {
  State& s = *state_;
  Log log(options, s.robot->joint_names, static_cast<int>(mujoco_model().nq), s.tick, end);
  log.energy = energy();
  for (Block& b : s.drives.blocks) {
    b.peak = {};
    b.slow_peak = {};
  }
  s.mechanism.peak = {};
  std::ranges::fill(s.drives.status_ticks, decltype(s.drives.status_ticks)::value_type{});
  s.drives.saturated_ticks = s.lockstep_ticks = 0;
  return log;
}

void Simulation::close_log(Log& log) const {
  const State& s = *state_;
  log.end_time = time();
  log.energy = energy() - log.energy;
  log.saturated_time = to_seconds(s.drives.saturated_ticks);
  log.lockstep_time = to_seconds(s.lockstep_ticks);
  for (int j = 0; j < s.drives.joint_count(); ++j) {
    const auto present =
        static_cast<std::uint32_t>(s.drives.blocks[j / kLanes].slow.status[j % kLanes]);
    for (int index = 0; index < std::ssize(kStatusNames); ++index) {
      const Tick ticks = s.drives.status_ticks[j][index];
      const auto status = static_cast<Status>(index);
      if (ticks > 0 || (is_fault(status) && (present & bit(status)) != 0)) {
        log.status_times.push_back({j, status, to_seconds(ticks)});
      }
    }
  }
  log.peaks.resize(all_channels().size());
  List present(std::max(s.drives.joint_count(), 3));
  for (int channel = 0; channel < std::ssize(log.peaks); ++channel) {
    if (channel_sources()[channel].group == Group::pose) continue;
    List& peak = log.peaks[channel];
    peak.resize(all_channels()[channel].width(s.drives.joint_count(), 0));
    s.read(channel, peak.data(), true);
    // The host's signals for the last tick came after the loop had looked.
    s.read(channel, present.data());
    for (std::size_t i = 0; i < peak.size(); ++i) peak[i] = std::max(peak[i], std::abs(present[i]));
  }
}

List Simulation::read(std::string_view channel) const {
  const int index = channel_index(channel);
  List values(
      all_channels()[index].width(robot().joint_count(), static_cast<int>(mujoco_model().nq)));
  state_->read(index, values.data());
  return values;
}

Energy Simulation::energy() const {
  const MujocoGuard guard;
  return state_->energy();
}

void Simulation::copy_state_to(mjData& data) const {
  const MujocoGuard guard;
  state_->mechanism.copy_state_to(data, state_->drives.blocks);
  data.time = time();
}

List Simulation::sensor(std::string_view name) const {
  refuse_mujoco_callbacks();
  const MujocoGuard guard;
  const mjModel& m = mujoco_model();
  const int id = index_of("sensor", name, object_names(m, mjOBJ_SENSOR, m.nsensor));
  const std::shared_ptr<mjData> data(mj_makeData(&m), mj_deleteData);
  copy_state_to(*data);
  mj_forward(&m, data.get());
  const mjtNum* first = data->sensordata + m.sensor_adr[id];
  return {first, first + m.sensor_dim[id]};
}

std::vector<PointForce> Simulation::contacts() const {
  std::vector<PointForce> forces;
  const auto add = [&](const ContactPoint& contact) {
    const Vector3 force = to_vector(Interactions::world_force(contact));
    if (!force.isZero(0)) forces.push_back({to_vector(contact.world_position), force});
  };
  std::ranges::for_each(state_->mechanism.robot_points().contacts, add);
  std::ranges::for_each(state_->mechanism.robot_points().constraints, add);
  for (const auto& [position, force] : state_->mechanism.geom_contacts) {
    forces.push_back({to_vector(position), to_vector(force)});
  }
  return forces;
}

std::vector<PointForce> Simulation::pushes() const {
  std::vector<PointForce> forces;
  const Mechanism& mechanism = state_->mechanism;
  for (const Interactions* points : {&mechanism.robot_points(), &mechanism.loose_points()}) {
    for (const PushPoint& push : points->pushes) {
      forces.push_back({to_vector(push.position), to_vector(push.force)});
    }
  }
  return forces;
}

double Simulation::surface_offset(int surface) const {
  return state_->mechanism.surroundings().surfaces.at(surface).offset;
}

Tick Simulation::tick() const { return state_->tick; }
bool Simulation::has_begun() const { return state_->begun; }
Tick Simulation::control_period() const { return state_->host.period; }
const Robot& Simulation::robot() const { return *state_->robot; }
const Setup& Simulation::setup() const { return state_->setup; }
Controller* Simulation::controller() const { return state_->host.controller.get(); }
const Trajectory* Simulation::target() const { return state_->host.target.get(); }
const ControllerReport& Simulation::report() const { return state_->host.report; }
RobotModel& Simulation::believed_model() const { return state_->believed_model; }
Attachment Simulation::tip() const { return state_->mechanism.tip(); }
const mjModel& Simulation::mujoco_model() const { return state_->mechanism.model(); }

}  // namespace drivetwin
