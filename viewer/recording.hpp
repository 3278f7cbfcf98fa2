#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "drivetwin/core/parameters.hpp"
#include "drivetwin/experiments/log_csv.hpp"

namespace drivetwin::viewer {

/// The newest rows of a log, in order of time, with columns named as in a CSV file.
class Recording {
 public:
  Recording() = default;
  /// Once `capacity` rows are held, each new one replaces the oldest.
  Recording(std::vector<std::string> names, std::size_t capacity);
  explicit Recording(LogTable table);

  void append(std::span<const double> values);
  void clear();

  [[nodiscard]] const std::vector<std::string>& names() const { return table_.names; }
  [[nodiscard]] std::size_t size() const { return table_.size(); }
  [[nodiscard]] bool empty() const { return table_.values.empty(); }
  [[nodiscard]] std::optional<int> column(std::string_view name) const;
  [[nodiscard]] std::vector<int> columns_of(std::string_view channel) const;
  [[nodiscard]] std::span<const double> row(std::size_t index) const;
  [[nodiscard]] double time(std::size_t index) const { return row(index)[time_column_]; }
  /// The last row that is not after `moment`, or else the first.
  [[nodiscard]] std::size_t row_at(double moment) const;
  /// Nothing if there is no such column, or no row.
  [[nodiscard]] std::optional<double> value(std::string_view name, double moment) const;

 private:
  LogTable table_;
  std::size_t capacity_ = 0;
  std::size_t oldest_ = 0;
  int time_column_ = 0;
};

struct Curve {
  List x;
  List y;
};

/// One column against time, cut down to the lowest and highest value in each of about `bins`
/// stretches, so that no peak is lost.
Curve envelope(const Recording& recording, int column, Range times, std::size_t bins);

}  // namespace drivetwin::viewer
