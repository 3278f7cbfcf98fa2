#include "drivetwin/viewer/recording.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace drivetwin::viewer {

Recording::Recording(LogTable table)
    : table_(std::move(table)), capacity_(size()), time_column_(column("time").value_or(0)) {}

Recording::Recording(std::vector<std::string> names, std::size_t capacity)
    : Recording(LogTable{std::move(names), {}}) {
  capacity_ = capacity;
  table_.values.reserve(capacity * table_.names.size());
}

void Recording::append(std::span<const double> values) {
  if (size() < capacity_) {
    table_.values.insert(table_.values.end(), values.begin(), values.end());
    return;
  }
  std::ranges::copy(values, &table_.values[oldest_ * values.size()]);
  oldest_ = (oldest_ + 1) % capacity_;
}

void Recording::clear() {
  table_.values.clear();
  oldest_ = 0;
}

std::optional<int> Recording::column(std::string_view name) const {
  const auto found = std::ranges::find(names(), name);
  if (found == names().end()) return std::nullopt;
  return static_cast<int>(found - names().begin());
}

std::vector<int> Recording::columns_of(std::string_view channel) const {
  std::vector<int> columns;
  for (int i = 0; std::cmp_less(i, names().size()); ++i) {
    const std::string_view name = names()[i];
    if (name.substr(0, name.find('.')) == channel) columns.push_back(i);
  }
  return columns;
}

std::span<const double> Recording::row(std::size_t index) const {
  std::size_t slot = oldest_ + index;
  if (slot >= capacity_) slot -= capacity_;
  return {&table_.values[slot * names().size()], names().size()};
}

std::size_t Recording::row_at(double moment) const {
  const auto rows = std::views::iota(std::size_t{0}, size());
  const auto later =
      std::ranges::partition_point(rows, [&](std::size_t i) { return time(i) <= moment; });
  return later == rows.begin() ? 0 : *(later - 1);
}

std::optional<double> Recording::value(std::string_view name, double moment) const {
  const std::optional<int> where = column(name);
  if (!where || empty()) return std::nullopt;
  return row(row_at(moment))[*where];
}

Curve envelope(const Recording& recording, int column, Range times, std::size_t bins) {
  Curve curve;
  if (recording.empty()) return curve;
  const std::size_t end = std::min(recording.row_at(times.max) + 2, recording.size());
  const std::size_t begin = recording.row_at(times.min);
  const std::size_t stretch = (end - begin) / bins + 1;
  const auto value = [&](std::size_t i) { return recording.row(i)[column]; };
  const auto add = [&](std::size_t i) {
    curve.x.push_back(recording.time(i));
    curve.y.push_back(value(i));
  };
  for (std::size_t first = begin - begin % stretch; first < end; first += stretch) {
    const auto [low, high] =
        std::ranges::minmax(std::views::iota(first, std::min(first + stretch, end)), {}, value);
    add(std::min(low, high));
    if (low != high) add(std::max(low, high));
  }
  return curve;
}

}  // namespace drivetwin::viewer
