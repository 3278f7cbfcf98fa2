#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "drivetwin/engine/log.hpp"
#include "drivetwin/experiments/scenario.hpp"

namespace drivetwin {

/// `channel.JOINT`, `channel.x`, `channel.0` or `channel`, for each of a channel's `width` columns.
std::vector<std::string> column_names(const Channel& channel, int width,
                                      const std::vector<std::string>& joints);
/// One name for each number in a row of the log.
std::vector<std::string> column_names(const Log& log);

/// Where a saved log keeps the scenario that it was run on: `run.csv.toml` for `run.csv`.
std::filesystem::path scenario_beside(const std::filesystem::path& csv);

/// Writes one header line and one line a sample, with numbers that read back exactly.
/// `scenario` is saved beside it, for replay. Without one, that of an earlier log is removed.
void save_csv(const Log& log, const std::filesystem::path& path,
              const Scenario* scenario = nullptr);

/// Named columns of numbers: a log as a file holds it.
struct LogTable {
  std::vector<std::string> names;
  std::vector<double> values;  // row after row

  [[nodiscard]] std::size_t size() const {
    return names.empty() ? 0 : values.size() / names.size();
  }
};

LogTable to_table(const Log& log);

/// Reads a saved log, also after a spreadsheet has saved it again. The header is the first line
/// with a column `time`. Throws InputError with the line and the value that it cannot read.
LogTable load_csv(const std::filesystem::path& path);

}  // namespace drivetwin
