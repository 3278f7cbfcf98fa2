#include "drivetwin/controllers/table.hpp"

#include <algorithm>
#include <functional>

namespace drivetwin {

Matrix to_columns(std::string_view key, const Table& rows, Eigen::Index size) {
  Matrix columns(size, rows.size());
  const Vector zero = Vector::Zero(size);
  for (Eigen::Index k = 0; k < columns.cols(); ++k) {
    if (rows[k].empty()) throw InputError("{}: a row must have one value or {}", key, size);
    columns.col(k) = spread(key, rows[k], zero);
  }
  return columns;
}

void check_rising(std::string_view key, const List& values, Eigen::Index count) {
  if (std::ssize(values) != count) {
    throw InputError("{} has {} values: must have {}, one for each row", key, values.size(), count);
  }
  const auto fall = std::ranges::adjacent_find(values, std::greater_equal<>());
  if (fall != values.end()) {
    throw InputError("{} must rise, but {} follows {}", key, *(fall + 1), *fall);
  }
}

}  // namespace drivetwin
