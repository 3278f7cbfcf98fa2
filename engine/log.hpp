#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "drivetwin/core/archive.hpp"
#include "drivetwin/core/clock.hpp"
#include "drivetwin/core/status.hpp"
#include "drivetwin/engine/channels.hpp"
#include "drivetwin/engine/energy.hpp"

namespace drivetwin {

struct LogOptions {
  double rate = 1000;                 // Hz, up to the tick rate; zero keeps no samples
  std::vector<std::string> channels;  // empty for the default ones; `time` is always there
};

/// A log is refused if it would hold more numbers than this: 8 GB.
inline constexpr double kMostLoggedValues = 1e9;

/// How long one limit was binding, or one fault latched, on one joint. Counted in ticks.
struct StatusTime {
  int joint = 0;
  Status status = Status::torque_limit;
  double duration = 0;  // s
};

/// The samples of one run, after its start and up to its end, with figures that saw every tick.
/// A sample is a row of numbers. The rows never move, so views of them stay valid.
class Log {
 public:
  struct Column {
    int channel = 0;  // in `all_channels`
    int offset = 0;   // in a row
    int width = 0;
  };

  Log() = default;
  /// Makes room for the samples in (start, end].
  Log(const LogOptions& options, std::vector<std::string> joints, int coordinates, Tick start,
      Tick end);

  [[nodiscard]] const std::vector<std::string>& joint_names() const { return joint_names_; }
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  /// Throws InputError if the channel is unknown or was not logged.
  [[nodiscard]] const Column& column(std::string_view channel) const;
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t row_width() const { return row_width_; }
  [[nodiscard]] const double* data() const { return rows_.get(); }
  [[nodiscard]] double at(std::size_t sample, const Column& where, int index = 0) const {
    return rows_[sample * row_width_ + where.offset + index];
  }

  /// The largest magnitude in each column of a channel, logged or not, over every tick.
  [[nodiscard]] std::span<const double> peak(std::string_view channel) const;
  /// In sentences: the time covered, and each limit and fault that was active.
  [[nodiscard]] std::string summary() const;

  double start_time = 0;
  double end_time = 0;
  Energy energy;                           // the change over this run
  std::vector<StatusTime> status_times;    // only those that were active
  double saturated_time = 0;               // s in which any joint was at a limit
  double lockstep_time = 0;                // s
  std::vector<std::vector<double>> peaks;  // by channel

  /// The tick of the next sample, and its row to fill.
  [[nodiscard]] Tick next_sample_tick() const { return next_tick_; }
  std::span<double> add_row();
  void archive(Archive& a);

 private:
  [[nodiscard]] Tick sample_tick(Tick index) const;

  std::vector<std::string> joint_names_;
  std::vector<Column> columns_;
  std::size_t row_width_ = 0;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
  std::unique_ptr<double[]> rows_;  // NOLINT(*-avoid-c-arrays): left uninitialised until filled
  double rate_ = 0;
  Tick first_index_ = 0;
  Tick next_tick_ = 0;
};

}  // namespace drivetwin
