// The 20 kHz loop. All that it calls on lanes is inlined into one function for each instruction
// set.

#include "drivetwin/engine/ticks.hpp"

#include "drivetwin/engine/drive/electrical.hpp"
#include "drivetwin/engine/drive/mechanics.hpp"
#include "drivetwin/engine/drive/sensors.hpp"
#include "drivetwin/engine/drive/slow_loop.hpp"

namespace drivetwin {
namespace {

[[gnu::noinline]] void count_status(Drives& drives, Mask ProtectionLanes::* bits, Tick ticks) {
  for (int j = 0; j < drives.joint_count(); ++j) {
    const auto set = (drives.blocks[j / kLanes].protection.*bits).raw[j % kLanes];
    for (int status = 0; (set >> status) != 0; ++status) {
      drives.status_ticks[j][status] += ((set >> status) & 1) * ticks;
    }
  }
}

DRIVETWIN_INLINE void record(TickTrace& trace, Tick index, std::span<const Block> blocks,
                             const SceneSignals& scene) {
  static_assert(TickTrace::kMostTicks >= kSlowTicks);
  for (std::size_t k = 0; k < blocks.size(); ++k) {
    trace.link_position[k][index] = blocks[k].now.link_position;
  }
  trace.tip_position[index] = scene.tip_position;
  trace.contact_force[index] = scene.contact_force;
  trace.push_force[index] = scene.push_force;
}

/// From tick `tick` to the next. It starts with fresh measurements, and ends by taking new ones.
template <std::size_t kBlocks>
DRIVETWIN_INLINE void run_tick(Drives& drives, std::span<Block, kBlocks> blocks,
                               Mechanism& mechanism, Tick tick) {
  for (Block& b : blocks) load_link(b);
  if (mechanism.in_lockstep()) {
    mechanism.step_with_mujoco(tick, blocks);
  } else {
    mechanism.step_alone(blocks);
  }
  Mask limits;
  for (std::size_t k = 0; k < blocks.size(); ++k) {
    Block& b = blocks[k];
    // The order is the fastest found: each slow chain, such as a sine, starts well before its use.
    accelerate(b);
    move(b);
    run_firmware(b);
    run_electrical(b, tick);
    sense_angle(b, drives.history(k), tick + 1);
    const RotorAngles angles = rotor_angles(b);
    commutate(b);
    update_motor(b, angles);
    update_gear(b, angles);
    sense_load(b, drives.history(k), tick + 1);
    limits = limits | b.protection.limits;
  }
  drives.step_buses(blocks);

  for (Block& b : blocks) track_peaks(b.peak, b.now);
  track_peaks(mechanism.peak, mechanism.now);
  if (limits.any()) {
    ++drives.saturated_ticks;
    count_status(drives, &ProtectionLanes::limits, 1);
  }
}

template <std::size_t kBlocks>
DRIVETWIN_INLINE void run_each_tick(Drives& drives, std::span<Block, kBlocks> blocks,
                                    Mechanism& mechanism, const TickSpan& span) {
  for (Tick tick = span.first; tick < span.end; ++tick) {
    run_tick(drives, blocks, mechanism, tick);
    if (span.trace != nullptr) record(*span.trace, tick - span.first, blocks, mechanism.now);
  }
}

DRIVETWIN_INLINE bool run_span(Drives& drives, Mechanism& mechanism, const TickSpan& span) {
  const std::span<Block> blocks = drives.blocks;
  Mask state;
  for (const Block& b : blocks) state = state | b.protection.state;
  if (state.any()) count_status(drives, &ProtectionLanes::state, span.end - span.first);

  if (blocks.size() == 1) {
    run_each_tick(drives, blocks.first<1>(), mechanism, span);
  } else {
    run_each_tick(drives, blocks, mechanism, span);
  }

  const bool slow_tick = span.end % kSlowTicks == 0;
  Mask unbounded;
  for (Block& b : blocks) {
    if (slow_tick) run_slow_loop(b);
    if (span.ends_at_control_tick) sense_for_controller(b, span.end);
    b.slow.status = to_number(b.protection.limits | b.protection.state);
    track_peaks(b.slow_peak, b.slow);
    const Lanes size = abs(b.now.current_d) + abs(b.now.current_q) + abs(b.now.rotor_velocity) +
                       abs(b.now.link_velocity) + abs(b.slow.winding_temperature);
    unbounded = unbounded | ~(size < kLargestSignal);
  }
  if (slow_tick && (state & bit(Status::calibrating)).any()) drives.run_calibrations();
  return !unbounded.any();
}

bool run_portable(Drives& drives, Mechanism& mechanism, const TickSpan& span) {
  return run_span(drives, mechanism, span);
}

#ifdef __x86_64__
[[gnu::target("avx2,fma")]] bool run_avx2(Drives& drives, Mechanism& mechanism,
                                          const TickSpan& span) {
  return run_span(drives, mechanism, span);
}

// Still four lanes; what helps is twice the registers.
[[gnu::target("avx2,fma,avx512f,avx512vl,avx512dq")]] bool run_avx512(Drives& drives,
                                                                      Mechanism& mechanism,
                                                                      const TickSpan& span) {
  return run_span(drives, mechanism, span);
}
#endif

auto choose_loop() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq")) return run_avx512;
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return run_avx2;
#endif
  return run_portable;
}

}  // namespace

bool run_ticks(Drives& drives, Mechanism& mechanism, const TickSpan& span) {
  static const auto loop = choose_loop();
  return loop(drives, mechanism, span);
}

}  // namespace drivetwin
