#pragma once

#include <deque>
#include <optional>
#include <string>
#include <utility>

#include "drivetwin/core/linear_algebra.hpp"
#include "drivetwin/viewer/recording.hpp"

namespace drivetwin::viewer {

/// Force against deflection while one point is dragged under one controller.
/// Both are taken along the direction in which the force has mostly acted.
class Pull {
 public:
  /// Evenly spaced in time.
  struct Sample {
    Vector3 deflection;
    Vector3 force;
    std::optional<Matrix3> demanded_compliance;
  };

  explicit Pull(std::string controller) : controller_(std::move(controller)) {}

  void add(const Sample& sample);

  [[nodiscard]] const std::string& controller() const { return controller_; }
  /// Deflection in m and force in N.
  [[nodiscard]] Curve curve() const;
  /// The k of a least-squares fit of F = F0 + k x + b v + m a. Nothing before there is a slope, or
  /// if the pull has wandered from its line, as stiffness differs with direction. N/m
  [[nodiscard]] std::optional<double> fitted_stiffness() const;
  /// What the controller asked for at that point and in that direction, on average. N/m
  [[nodiscard]] std::optional<double> demanded_stiffness() const;

 private:
  [[nodiscard]] Vector3 direction() const;

  std::string controller_;
  std::deque<Sample> samples_;
};

}  // namespace drivetwin::viewer
