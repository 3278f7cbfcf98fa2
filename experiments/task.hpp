#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "drivetwin/core/parameters.hpp"
#include "drivetwin/experiments/metrics.hpp"

namespace drivetwin {

/// How a run is measured and judged: the keys `task.*`. Meanings are in the declarations.
struct Task {
  struct Limits {
    std::array<std::optional<double>, kMetricCount> most;  // in the order of kMetrics

    void declare(Parameters& p);
  };

  double start = 0;
  std::optional<double> steady_start;
  List goal;
  List force;
  double tolerance = 1e-3;
  double force_tolerance = 2;
  std::string metric = "rms_error";
  Limits limit;

  void declare(Parameters& p);
  /// The limits that these metrics break, in words. Empty if they pass.
  [[nodiscard]] std::string broken_limits(const Metrics& metrics) const;
};

/// Keys under `task.case`, `.draw`, `.setup`, `.search` and `.tuned` name other keys, which a
/// comparison varies. They mean nothing to a single run.
bool is_task_table(std::string_view key);

}  // namespace drivetwin
