#include "drivetwin/experiments/list_entries.hpp"

#include <algorithm>
#include <charconv>

#include "drivetwin/core/error.hpp"

namespace drivetwin {
namespace {

Value with_entry(Value whole, std::string_view key, const Value& value) {
  const std::string_view name = list_of(key);
  List* list = std::get_if<List>(&whole);
  if (list == nullptr) throw InputError("{}: first give {} a list of values", key, name);
  std::size_t index = 0;
  const auto parsed = std::from_chars(key.data() + name.size() + 1, &key.back(), index);
  if (parsed.ec != std::errc() || parsed.ptr != &key.back() || index >= list->size()) {
    throw InputError("{}: {} has {} entries, counted from 0", key, name, list->size());
  }
  const double* number = std::get_if<double>(&value);
  if (number == nullptr) throw InputError("{} = {}: must be a number", key, to_text(value));
  (*list)[index] = *number;
  return whole;
}

}  // namespace

std::string_view list_of(std::string_view key) {
  return key.ends_with(']') ? key.substr(0, key.rfind('[')) : key;
}

Settings::value_type set_key(const Parameters& parameters, const std::string& key,
                             const Value& value) {
  const std::string_view name = list_of(key);
  Value whole = name == key ? value : with_entry(parameters.get(name), key, value);
  parameters.set(name, whole);
  return {std::string(name), std::move(whole)};
}

void drop_outranked_entries(Settings& settings) {
  for (auto setting = settings.begin(); setting != settings.end();) {
    const std::string_view name = list_of(setting->first);
    const bool is_outranked =
        name != setting->first &&
        std::ranges::count(setting, settings.end(), name, &Settings::value_type::first) > 0;
    setting = is_outranked ? settings.erase(setting) : setting + 1;
  }
}

}  // namespace drivetwin
