#include "drivetwin/experiments/log_csv.hpp"

#include <fmt/compile.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <fstream>
#include <iterator>
#include <string_view>
#include <system_error>

#include "drivetwin/core/error.hpp"
#include "drivetwin/experiments/files.hpp"

namespace drivetwin {
namespace {

using Cells = std::vector<std::string>;

/// A name starts with its channel, so it is no formula; quotes keep a joint's name in its cell.
std::string as_cell(const std::string& name) {
  if (name.find_first_of(",;\t \"\r\n") == std::string::npos) return name;
  std::string cell = "\"";
  for (const char letter : name) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

std::string trimmed(const std::string& text) {
  constexpr std::string_view kSpace = " \t\r";
  const std::size_t first = text.find_first_not_of(kSpace);
  if (first == std::string::npos) return "";
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

/// Without the empty cells at the end, so that an empty row has none.
Cells split(std::string_view line, char separator) {
  Cells cells(1);
  bool in_quotes = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (in_quotes && line.substr(i, 2) == "\"\"") {
      cells.back() += line[i++];
    } else if (line[i] == '"') {
      in_quotes = !in_quotes;
    } else if (line[i] == separator && !in_quotes) {
      cells.emplace_back();
    } else {
      cells.back() += line[i];
    }
  }
  std::ranges::transform(cells, cells.begin(), trimmed);
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

class CsvReader {
 public:
  explicit CsvReader(const std::filesystem::path& path)
      : name_(path.string()), file_(path, std::ios::binary) {
    if (!file_) throw InputError("{}: cannot open the file", name_);
  }

  LogTable read() {
    LogTable table{.names = header(), .values = {}};
    while (next_line()) {
      const Cells cells = split(line_, separator_);
      if (cells.empty()) continue;
      if (cells.size() != table.names.size()) {
        throw InputError("{}, line {}: {} values under {} column names", name_, line_number_,
                         cells.size(), table.names.size());
      }
      for (const std::string& cell : cells) table.values.push_back(number(cell));
    }
    return table;
  }

 private:
  bool next_line() {
    ++line_number_;
    return static_cast<bool>(std::getline(file_, line_));
  }

  Cells header() {
    while (next_line()) {
      if (line_.starts_with("\xEF\xBB\xBF")) line_.erase(0, 3);
      for (const char separator : {',', ';', '\t'}) {
        Cells names = split(line_, separator);
        for (std::string& name : names) {  // channels are lower case; joints keep theirs
          std::transform(name.begin(), std::ranges::find(name, '.'), name.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
        }
        separator_ = separator;
        if (std::ranges::find(names, "time") != names.end()) return names;
      }
    }
    throw InputError("{}: no line names a column 'time'; a log is a CSV file in UTF-8", name_);
  }

  double number(const std::string& cell) {
    std::string text = cell.substr(cell.starts_with('+') ? 1 : 0);
    if (const std::size_t mark = text.find_first_of(".,"); mark != std::string::npos) {
      if (decimal_mark_ == 0) decimal_mark_ = separator_ == ',' ? '.' : text[mark];
      if (text[mark] != decimal_mark_) {
        throw InputError("{}, line {}: '{}' does not use the file's decimal mark '{}'", name_,
                         line_number_, cell, decimal_mark_);
      }
      text[mark] = '.';
    }
    double value = 0;
    const char* end = text.data() + text.size();
    const auto result = std::from_chars(text.data(), end, value);
    if (result.ec != std::errc() || result.ptr != end) {
      throw InputError("{}, line {}: '{}' is not a number", name_, line_number_, cell);
    }
    return value;
  }

  std::string name_;
  std::ifstream file_;
  std::string line_;
  std::size_t line_number_ = 0;
  char separator_ = ',';
  char decimal_mark_ = 0;
};

}  // namespace

std::vector<std::string> column_names(const Channel& channel, int width,
                                      const std::vector<std::string>& joints) {
  if (channel.shape == Channel::Shape::scalar) return {std::string(channel.name)};
  std::vector<std::string> names;
  for (int i = 0; i < width; ++i) {
    std::string part = std::to_string(i);
    if (channel.shape == Channel::Shape::joints) part = joints.at(i);
    if (channel.shape == Channel::Shape::vector) part = std::string_view("xyz").substr(i, 1);
    names.push_back(fmt::format("{}.{}", channel.name, part));
  }
  return names;
}

std::vector<std::string> column_names(const Log& log) {
  std::vector<std::string> names(log.row_width());
  for (const Log::Column& column : log.columns()) {
    std::ranges::move(column_names(all_channels()[column.channel], column.width, log.joint_names()),
                      names.begin() + column.offset);
  }
  return names;
}

std::filesystem::path scenario_beside(const std::filesystem::path& csv) {
  return std::filesystem::path(csv) += ".toml";
}

void save_csv(const Log& log, const std::filesystem::path& path, const Scenario* scenario) {
  Cells header = column_names(log);
  std::ranges::transform(header, header.begin(), as_cell);
  std::string text = fmt::format("{}\n", fmt::join(header, ","));
  const std::size_t width = log.row_width();
  for (std::size_t i = 0; i < log.size() * width; ++i) {
    fmt::format_to(std::back_inserter(text), FMT_COMPILE("{}{}"), log.data()[i],
                   (i + 1) % width == 0 ? '\n' : ',');
  }
  write_atomically(path, text);
  if (scenario != nullptr) {
    save_scenario(*scenario, scenario_beside(path));
  } else {
    std::filesystem::remove(scenario_beside(path));
  }
}

LogTable to_table(const Log& log) {
  return {column_names(log), {log.data(), log.data() + log.size() * log.row_width()}};
}

LogTable load_csv(const std::filesystem::path& path) { return CsvReader(path).read(); }

}  // namespace drivetwin
