#pragma once

// `KEY[i]` names one entry of a list.

#include <string>
#include <string_view>

#include "drivetwin/core/parameters.hpp"

namespace drivetwin {

/// The KEY of `KEY[i]`. Any other key comes back as it is.
std::string_view list_of(std::string_view key);

/// Sets a key or one entry of it. Returns the key that changed, with its whole value.
Settings::value_type set_key(const Parameters& parameters, const std::string& key,
                             const Value& value);

/// Drops each entry whose list is given whole further on.
void drop_outranked_entries(Settings& settings);

}  // namespace drivetwin
