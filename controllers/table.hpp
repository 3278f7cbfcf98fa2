#pragma once

#include <string_view>

#include "drivetwin/core/linear_algebra.hpp"

namespace drivetwin {

/// A table parameter with each of its rows spread over a column of `size` entries.
Matrix to_columns(std::string_view key, const Table& rows, Eigen::Index size);

/// Throws InputError unless there are `count` values, each above the one before.
void check_rising(std::string_view key, const List& values, Eigen::Index count);

}  // namespace drivetwin
