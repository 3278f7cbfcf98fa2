#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "drivetwin/core/command.hpp"
#include "drivetwin/core/drive.hpp"
#include "drivetwin/core/measurement.hpp"
#include "drivetwin/core/status.hpp"
#include "drivetwin/engine/drive/block.hpp"
#include "drivetwin/engine/drive/bus.hpp"
#include "drivetwin/engine/drive/calibration.hpp"
#include "drivetwin/engine/energy.hpp"

namespace drivetwin {

/// All drives of a robot. Joint j is lane j % 4 of block j / 4. Spare lanes repeat the last
/// drive's constants, on a link that stands still and a bus of their own, so they stay finite.
class Drives {
 public:
  Drives(std::vector<Drive> drives, int seed, Vector least_link_inertia);

  /// Takes new parameters, and keeps the state.
  void configure(const std::vector<Drive>& drives, int seed);
  /// Puts every drive in the steady state that gives `torque` at this position and velocity.
  void start(const Vector& position, const Vector& velocity, const Vector& torque);

  void receive(const Command& command);
  /// Fills in all that the drives measure, and restarts the means.
  void read_out(Measurement& m, Tick tick);
  void emergency_stop();
  void clear_faults();
  void calibrate(int joint, double link_inertia);
  /// After each slow period.
  void run_calibrations();

  /// What the links' inertia must be given for the implicit gear and the bearing's damping.
  [[nodiscard]] Vector link_armature() const;
  /// Adds the drives' terms.
  void account(Energy& energy) const;
  [[nodiscard]] int joint_count() const { return static_cast<int>(at_start_.size()); }
  [[nodiscard]] const Drive& at_start(int joint) const { return at_start_[joint]; }
  void archive(Archive& a);

  /// `all` is `blocks`, with a length that may be a constant.
  template <std::size_t kBlocks>
  DRIVETWIN_INLINE void step_buses(std::span<Block, kBlocks> all) {
    const Mask* member = on_bus_.data();
    for (Bus& bus : buses_) {
      Lanes current;
      for (std::size_t k = 0; k < all.size(); ++k)
        current += select(member[k], all[k].now.bus_current, 0.0);
      bus.step(sum(current));
      for (Block& b : all) b.now.bus_voltage = select(*member++, bus.voltage, b.now.bus_voltage);
    }
  }

  [[nodiscard]] SensorHistory* history(std::size_t block) {
    return histories_.empty() ? nullptr : &histories_[block];
  }

  std::vector<Block> blocks;
  /// Ticks in each status, for each joint, and with any joint at a limit. The log resets them.
  std::vector<std::array<Tick, kStatusNames.size()>> status_ticks;
  Tick saturated_ticks = 0;

 private:
  void configure_buses(const std::vector<Drive>& drives);
  void wind_up(const Vector& position, const Vector& velocity, const Vector& torque);
  void settle_electronics();

  std::vector<Drive> at_start_;
  Vector least_link_inertia_;
  std::vector<Bus> buses_;
  std::vector<int> bus_of_;
  std::vector<Mask> on_bus_;  // for each bus, for each block
  std::vector<SensorHistory> histories_;
  std::vector<Calibration> calibrations_;
  Tick last_read_ = 0;
};

}  // namespace drivetwin
