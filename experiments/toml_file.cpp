#include "drivetwin/experiments/toml_file.hpp"

#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <ranges>
#include <sstream>

#include "drivetwin/core/error.hpp"

namespace drivetwin {
namespace {

constexpr std::uintmax_t kLargestFile = 256U << 20U;

std::optional<List> to_numbers(const toml::array& array) {
  List list;
  for (const toml::node& element : array) {
    if (!element.is_number()) return std::nullopt;
    list.push_back(element.value_or(0.0));
  }
  return list;
}

std::optional<Value> to_value(const toml::node& node) {
  if (node.is_boolean()) return node.value_or(false);
  if (node.is_integer()) return static_cast<double>(node.as_integer()->get());
  if (node.is_floating_point()) return node.as_floating_point()->get();
  if (node.is_string()) return node.value_or(std::string());
  const toml::array* array = node.as_array();
  if (array == nullptr) return std::nullopt;
  if (auto list = to_numbers(*array)) return *list;
  Table table;
  for (const toml::node& row : *array) {
    auto list = row.is_array() ? to_numbers(*row.as_array()) : std::nullopt;
    if (!list) return std::nullopt;
    table.push_back(*list);
  }
  return table;
}

/// Keeps the order of the file, since later keys outrank earlier ones.
Settings flatten(const toml::table& root) {
  std::vector<std::tuple<toml::source_position, std::string, Value>> found;
  const auto visit = [&](const auto& self, const toml::table& table,
                         const std::string& prefix) -> void {
    for (const auto& [name, node] : table) {
      const std::string key = prefix + std::string(name.str());
      if (node.is_table()) {
        self(self, *node.as_table(), key + ".");
      } else if (auto value = to_value(node)) {
        found.emplace_back(node.source().begin, key, std::move(*value));
      } else {
        throw InputError("line {}: {} must be true or false, a number, text, or a list of numbers",
                         node.source().begin.line, key);
      }
    }
  };
  visit(visit, root, "");
  std::ranges::sort(found,
                    [](const auto& a, const auto& b) { return std::get<0>(a) < std::get<0>(b); });
  Settings settings;
  for (auto& [position, key, value] : found)
    settings.emplace_back(std::move(key), std::move(value));
  return settings;
}

void check_format(const toml::table& root) {
  const double format = root.contains("format") ? root["format"].value_or(0.0) : kFileFormat;
  if (format > kFileFormat) {
    throw InputError("format = {}: written by a newer drivetwin; this one reads up to format {}",
                     format, kFileFormat);
  }
  if (format != kFileFormat) throw InputError("format must be the number {}", kFileFormat);
}

std::vector<Event> read_events(toml::table& root) {
  std::vector<Event> events;
  if (!root.contains("event")) return events;
  toml::array* array = root["event"].as_array();
  if (array == nullptr || !(array->empty() || array->is_array_of_tables())) {
    throw InputError("each event must be a table that starts with [[event]]");
  }
  for (toml::node& node : *array) {
    toml::table& table = *node.as_table();
    const double time = table["time"].is_number() ? table["time"].value_or(-1.0) : -1;
    if (!(time >= 0 && time <= kLongestTime)) {
      throw InputError("line {}: an event needs a time from 0 to {:g} s", node.source().begin.line,
                       kLongestTime);
    }
    table.erase("time");
    events.push_back({to_ticks(time), flatten(table)});
  }
  std::ranges::stable_sort(events, {}, &Event::tick);
  return events;
}

std::string toml_string(std::string_view text) {
  std::ostringstream out;
  out << toml::toml_formatter(toml::value<std::string>(text),
                              toml::format_flags::allow_unicode_strings);
  return out.str();
}

std::string key_text(std::string_view key) {
  const auto is_bare = [](unsigned char c) {
    return (c < 128 && std::isalnum(c) != 0) || c == '_' || c == '-';
  };
  std::vector<std::string> parts;
  for (const auto range : std::views::split(key, '.')) {
    const std::string_view part(range.begin(), range.end());
    parts.push_back(!part.empty() && std::ranges::all_of(part, is_bare) ? std::string(part)
                                                                        : toml_string(part));
  }
  return fmt::format("{}", fmt::join(parts, "."));
}

/// fmt gives the shortest digits that read back as the same number, which toml++ does not.
std::string line(std::string_view key, const Value& value) {
  const auto* text = std::get_if<std::string>(&value);
  const bool is_text = text != nullptr || value == Value();
  return fmt::format("{} = {}\n", key_text(key),
                     is_text ? toml_string(text != nullptr ? *text : "auto") : to_text(value));
}

/// One table for each section, such as [motor] or [drive.elbow].
std::string tables(const Settings& settings) {
  std::vector<std::pair<std::string, std::string>> sections{{"", ""}};
  for (const auto& [key, value] : settings) {
    std::size_t dot = key.find('.');
    for (const std::string_view named : {"drive.", "surface.", "push.", "body."}) {
      if (key.starts_with(named)) dot = key.find('.', dot + 1);
    }
    const std::string section = dot == std::string::npos ? "" : key.substr(0, dot);
    auto found = std::ranges::find(sections, section, &std::pair<std::string, std::string>::first);
    if (found == sections.end())
      found = sections.insert(found, {section, "\n[" + key_text(section) + "]\n"});
    found->second += line(section.empty() ? key : key.substr(dot + 1), value);
  }
  std::string text;
  for (const auto& section : sections) text += section.second;
  return text;
}

}  // namespace

TomlFile read_toml(const std::filesystem::path& path) {
  try {
    if (std::filesystem::file_size(path) > kLargestFile) {
      throw InputError("larger than the limit of {} MB", kLargestFile >> 20U);
    }
    toml::table root = toml::parse_file(path.string());
    check_format(root);
    std::vector<Event> events = read_events(root);
    root.erase("format");
    root.erase("event");
    return {flatten(root), std::move(events)};
  } catch (const toml::parse_error& error) {
    throw InputError("{}: line {}: {}", path.string(), error.source().begin.line,
                     error.description());
  } catch (const std::filesystem::filesystem_error& error) {
    throw InputError("{}: {}", path.string(), error.code().message());
  } catch (const InputError& error) {
    throw InputError("{}: {}", path.string(), error.what());
  }
}

std::string to_toml(const TomlFile& file) {
  std::string text = fmt::format("format = {}\n", kFileFormat) + tables(file.settings);
  for (const Event& event : file.events) {
    text += fmt::format("\n[[event]]\ntime = {}\n", to_seconds(event.tick));
    for (const auto& [key, value] : event.settings) text += line(key, value);
  }
  return text;
}

Value parse_value(std::string_view text) {
  try {
    const toml::table table = toml::parse("value = " + std::string(text));
    if (table.size() == 1) return to_value(*table.get("value")).value_or(std::string(text));
  } catch (const toml::parse_error&) {  // NOLINT(*-empty-catch): then it is plain text
  }
  return std::string(text);
}

}  // namespace drivetwin
