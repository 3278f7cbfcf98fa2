#include "drivetwin/core/parameters.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "drivetwin/core/error.hpp"

namespace drivetwin {
namespace {

using Type = ParameterInfo::Type;

[[noreturn]] void refuse(const ParameterInfo& info, const Value& value, std::string_view wanted) {
  constexpr std::size_t kLongestShown = 120;
  throw InputError("{} = {}: must be {}", info.key, to_text(value).substr(0, kLongestShown),
                   wanted);
}

template <class T>
const T& expect(const ParameterInfo& info, const Value& value, std::string_view wanted) {
  if (!std::holds_alternative<T>(value)) refuse(info, value, wanted);
  return std::get<T>(value);
}

double in_range(const ParameterInfo& info, const Value& value, double number) {
  if (number >= info.range.min && number <= info.range.max) return number;
  refuse(info, value,
         fmt::format("from {:g} to {:g}{}{}", info.range.min, info.range.max,
                     info.unit.empty() ? "" : " ", info.unit));
}

bool is_unset(const Value& value) {
  return std::holds_alternative<std::monostate>(value) || value == Value("auto");
}

double to_number(const ParameterInfo& info, const Value& value) {
  return in_range(info, value, expect<double>(info, value, "a number"));
}

int to_integer(const ParameterInfo& info, const Value& value) {
  const double number = to_number(info, value);
  if (number != std::floor(number)) refuse(info, value, "a whole number");
  return static_cast<int>(number);
}

List to_list(const ParameterInfo& info, const Value& value) {
  if (is_unset(value)) return {};
  if (info.type == Type::vector3) {
    const auto* three = std::get_if<List>(&value);
    if (three == nullptr || three->size() != 3) refuse(info, value, "three numbers");
  }
  if (std::holds_alternative<double>(value)) return {to_number(info, value)};
  const auto& list = expect<List>(info, value, "a number or a list of numbers");
  for (const double number : list) in_range(info, value, number);
  return list;
}

/// A flat list is a table of one column.
Table to_table(const ParameterInfo& info, const Value& value) {
  if (is_unset(value)) return {};
  Table table;
  if (const auto* column = std::get_if<List>(&value)) {
    for (const double number : *column) table.push_back({number});
  } else {
    table = expect<Table>(info, value, "a list of rows of numbers");
  }
  for (const List& row : table) {
    if (row.size() != table.front().size()) refuse(info, value, "rows of one length");
    for (const double number : row) in_range(info, value, number);
  }
  return table;
}

template <class T>
T& as(void* field) {
  return *static_cast<T*>(field);
}

void write(const ParameterInfo& info, void* field, const Value& value) {
  switch (info.type) {
    case Type::flag:
      as<bool>(field) = expect<bool>(info, value, "true or false");
      break;
    case Type::integer:
      as<int>(field) = to_integer(info, value);
      break;
    case Type::number:
      as<double>(field) = to_number(info, value);
      break;
    case Type::optional:
      as<std::optional<double>>(field) =
          is_unset(value) ? std::nullopt : std::optional(to_number(info, value));
      break;
    case Type::list:
    case Type::vector3:
      as<List>(field) = to_list(info, value);
      break;
    case Type::table:
      as<Table>(field) = to_table(info, value);
      break;
    case Type::text:
      as<std::string>(field) = expect<std::string>(info, value, "text");
      break;
    case Type::choice: {
      const std::string wanted = fmt::format("one of {}", fmt::join(info.choices, ", "));
      const int index = index_of(info.key, expect<std::string>(info, value, wanted), info.choices);
      std::memcpy(field, &index, sizeof index);
    }
  }
}

Value read(const ParameterInfo& info, void* field) {
  switch (info.type) {
    case Type::flag:
      return as<bool>(field);
    case Type::integer:
      return static_cast<double>(as<int>(field));
    case Type::number:
      return as<double>(field);
    case Type::optional: {
      const auto& number = as<std::optional<double>>(field);
      return number ? Value(*number) : Value();
    }
    case Type::list:
    case Type::vector3: {
      const auto& list = as<List>(field);
      if (list.empty()) return {};
      return list.size() == 1 ? Value(list.front()) : Value(list);
    }
    case Type::table:
      return as<Table>(field).empty() ? Value() : Value(as<Table>(field));
    case Type::text:
      return as<std::string>(field);
    case Type::choice:
      break;
  }
  int index = 0;
  std::memcpy(&index, field, sizeof index);
  return info.choices.at(index);
}

}  // namespace

std::string to_text(const Value& value) {
  return std::visit(
      []<class T>(const T& held) -> std::string {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return "auto";
        } else if constexpr (std::is_same_v<T, std::string>) {
          return fmt::format("\"{}\"", held);
        } else {
          return fmt::format("{}", held);
        }
      },
      value);
}

ParameterInfo& Parameters::add(std::string_view name, Type type, void* field, std::string_view unit,
                               Range range, std::string_view description) {
  entries_.push_back(
      {{prefix_ + std::string(name), type, unit, range, description, {}, {}}, field});
  return entries_.back().info;
}

void Parameters::number(std::string_view name, Number field, std::string_view unit, Range range,
                        std::string_view description) {
  constexpr std::array kTypes{Type::number, Type::integer, Type::optional, Type::list, Type::table};
  void* address = std::visit([](auto* typed) -> void* { return typed; }, field);
  add(name, kTypes.at(field.index()), address, unit, range, description);
}

void Parameters::vector3(std::string_view name, List* field, std::string_view unit, Range range,
                         std::string_view description) {
  add(name, Type::vector3, field, unit, range, description);
}

void Parameters::flag(std::string_view name, bool* field, std::string_view description) {
  add(name, Type::flag, field, "", {}, description);
}

void Parameters::text(std::string_view name, std::string* field, std::string_view description) {
  add(name, Type::text, field, "", {}, description);
}

const Parameters::Entry& Parameters::find(std::string_view key) const {
  for (const Entry& entry : entries_) {
    if (entry.info.key == key) return entry;
  }
  throw_unknown("key", key, keys());
}

void Parameters::set(std::string_view key, const Value& value) const {
  const Entry& entry = find(key);
  write(entry.info, entry.field, value);
}

void Parameters::set(const Settings& settings) const {
  for (const auto& [key, value] : settings) set(key, value);
}

Value Parameters::get(std::string_view key) const {
  const Entry& entry = find(key);
  return read(entry.info, entry.field);
}

bool Parameters::has(std::string_view key) const {
  return std::ranges::any_of(entries_, [&](const Entry& entry) { return entry.info.key == key; });
}

std::vector<std::string> Parameters::keys() const {
  std::vector<std::string> keys;
  keys.reserve(entries_.size());
  for (const Entry& entry : entries_) keys.push_back(entry.info.key);
  return keys;
}

std::vector<ParameterInfo> Parameters::describe() const {
  std::vector<ParameterInfo> all;
  all.reserve(entries_.size());
  for (const auto& [info, field] : entries_) all.emplace_back(info).value = read(info, field);
  return all;
}

Settings Parameters::settings() const {
  Settings settings;
  for (const auto& [info, field] : entries_) {
    Value value = read(info, field);
    if (value != Value()) settings.emplace_back(info.key, std::move(value));
  }
  return settings;
}

void Parameters::validate() const {
  for (const auto& [info, field] : entries_) write(info, field, read(info, field));
}

}  // namespace drivetwin
