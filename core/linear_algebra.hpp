#pragma once

#include <Eigen/Core>
#include <string_view>

#include "drivetwin/core/error.hpp"
#include "drivetwin/core/parameters.hpp"

namespace drivetwin {

using Vector = Eigen::VectorXd;
using Matrix = Eigen::MatrixXd;
using Vector3 = Eigen::Vector3d;
using Matrix3 = Eigen::Matrix3d;
using Jacobian = Eigen::Matrix3Xd;

/// Spreads a list parameter over the entries of `fallback`, which stands where the list is unset.
inline Vector spread(std::string_view key, const List& values, const Vector& fallback) {
  const auto count = static_cast<Eigen::Index>(values.size());
  if (count == 0) return fallback;
  if (count == 1) return Vector::Constant(fallback.size(), values.front());
  if (count == fallback.size()) return Eigen::Map<const Vector>(values.data(), count);
  throw InputError("{} = {}: must be one value or {}", key, to_text(values), fallback.size());
}

/// A vector3 parameter; zero where it is unset.
inline Vector3 to_vector3(const List& values) {
  return values.empty() ? Vector3::Zero() : Vector3(values.at(0), values.at(1), values.at(2));
}

}  // namespace drivetwin
