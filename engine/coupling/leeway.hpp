#pragma once

#include <limits>

namespace drivetwin {

/// How far a body may move while a point of contact keeps its normal and its place on the body.
struct Leeway {
  double travel = std::numeric_limits<double>::infinity();  // m
  double tilt = std::numeric_limits<double>::infinity();    // rad, against the normal
};

}  // namespace drivetwin
