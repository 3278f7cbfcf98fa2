#include "drivetwin/core/error.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace drivetwin {
namespace {

constexpr std::size_t kLongestListShown = 12;
constexpr std::size_t kLongestNameCompared = 200;

/// Levenshtein distance, blind to letter case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const bool same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(b[j]));
      const std::size_t best = std::min({row[j] + 1, row[j + 1] + 1, diagonal + (same ? 0 : 1)});
      diagonal = std::exchange(row[j + 1], best);
    }
  }
  return row.back();
}

}  // namespace

void throw_unknown(std::string_view what, std::string_view name,
                   const std::vector<std::string>& known) {
  name = name.substr(0, kLongestNameCompared);
  if (known.empty()) throw InputError("unknown {} '{}': there are none", what, name);
  const auto nearest = std::ranges::min_element(
      known, {}, [&](const std::string& candidate) { return edit_distance(name, candidate); });
  const std::string choices =
      known.size() <= kLongestListShown ? fmt::format(" Known: {}", fmt::join(known, ", ")) : "";
  throw InputError("unknown {} '{}'; did you mean '{}'?{}", what, name, *nearest, choices);
}

int index_of(std::string_view what, std::string_view name, const std::vector<std::string>& known) {
  const auto found = std::ranges::find(known, name);
  if (found == known.end()) throw_unknown(what, name, known);
  return static_cast<int>(found - known.begin());
}

}  // namespace drivetwin
