#include "drivetwin/engine/log.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace drivetwin {
namespace {

std::vector<int> chosen_channels(const std::vector<std::string>& names) {
  std::vector<int> chosen{0};
  for (const std::string& name : names) {
    const int channel = channel_index(name);
    if (std::ranges::count(chosen, channel) == 0) chosen.push_back(channel);
  }
  for (int channel = 1; names.empty() && channel < std::ssize(all_channels()); ++channel) {
    if (all_channels()[channel].by_default) chosen.push_back(channel);
  }
  return chosen;
}

}  // namespace

Log::Log(const LogOptions& options, std::vector<std::string> joints, int coordinates, Tick start,
         Tick end)
    : start_time(to_seconds(start)),
      end_time(start_time),
      joint_names_(std::move(joints)),
      rate_(options.rate) {
  if (rate_ != 0 && !(rate_ >= 1 / kLongestTime && rate_ <= kTickRate)) {
    throw InputError("log_rate = {}: must be from 0 to {} Hz", rate_, kTickRate);
  }
  for (const int channel : chosen_channels(options.channels)) {
    const int width =
        all_channels()[channel].width(static_cast<int>(joint_names_.size()), coordinates);
    columns_.push_back({channel, static_cast<int>(row_width_), width});
    row_width_ += width;
  }
  next_tick_ = std::numeric_limits<Tick>::max();
  if (rate_ == 0) return;

  // Samples are numbered from time zero, so that they do not depend on how a run is cut up.
  const auto first_after = [this](Tick tick) {
    auto index = static_cast<Tick>(to_seconds(tick) * rate_);
    while (sample_tick(index) <= tick) ++index;
    return index;
  };
  first_index_ = first_after(start);
  capacity_ = first_after(std::max(start, end)) - first_index_;
  if (static_cast<double>(capacity_) * static_cast<double>(row_width_) > kMostLoggedValues) {
    throw InputError(
        "{:g} s at log_rate = {:g} would log {} samples of {} numbers, and the limit is {:g} "
        "numbers; lower the rate, choose channels, or run in parts",
        to_seconds(end - start), rate_, capacity_, row_width_, kMostLoggedValues);
  }
  rows_ = std::make_unique_for_overwrite<double[]>(capacity_ * row_width_);  // NOLINT(*-c-arrays)
  if (capacity_ > 0) next_tick_ = sample_tick(first_index_);
}

Tick Log::sample_tick(Tick index) const {
  return std::llround(static_cast<double>(index) * (kTickRate / rate_));
}

std::span<double> Log::add_row() {
  double* row = &rows_[size_++ * row_width_];
  next_tick_ = size_ < capacity_ ? sample_tick(first_index_ + static_cast<Tick>(size_))
                                 : std::numeric_limits<Tick>::max();
  return {row, row_width_};
}

const Log::Column& Log::column(std::string_view channel) const {
  const auto found = std::ranges::find(columns_, channel_index(channel), &Column::channel);
  if (found == columns_.end()) {
    throw InputError("'{}' was not logged; ask for it with channels=[...]", channel);
  }
  return *found;
}

std::span<const double> Log::peak(std::string_view channel) const {
  const std::size_t index = channel_index(channel);
  if (index >= peaks.size() || peaks[index].empty()) {
    throw InputError("this log keeps no peak of '{}'", channel);
  }
  return peaks[index];
}

std::string Log::summary() const {
  const std::string samples = size_ > 0 ? fmt::format(", {} samples", size_) : "";
  std::string text = fmt::format("{:g} s to {:g} s{}, {:.4g} J from the supply.", start_time,
                                 end_time, samples, energy.supply);
  for (const auto& [joint, status, duration] : status_times) {
    const std::string_view name = kStatusNames[static_cast<int>(status)];
    text += is_fault(status)
                ? fmt::format("\n{}: FAULT {}, latched for {:g} s.", joint_names_[joint], name,
                              duration)
                : fmt::format("\n{}: {} for {:g} s ({:.3g}% of the run).", joint_names_[joint],
                              name, duration, 100 * duration / (end_time - start_time));
  }
  return status_times.empty() ? text + "\nNo limit was active and no fault tripped." : text;
}

void Log::archive(Archive& a) {
  a(start_time, end_time, energy, status_times, saturated_time, lockstep_time, peaks);
  a(joint_names_, columns_, row_width_, size_, rate_);
  if (a.loading()) {
    capacity_ = size_;
    next_tick_ = std::numeric_limits<Tick>::max();
    rows_ = std::make_unique_for_overwrite<double[]>(size_ * row_width_);  // NOLINT(*-c-arrays)
  }
  for (double& value : std::span(rows_.get(), size_ * row_width_)) a(value);
}

}  // namespace drivetwin
