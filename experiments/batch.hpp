#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "drivetwin/experiments/trial.hpp"

namespace drivetwin {

/// The most runs in one sweep or comparison. Their table takes about a gigabyte to make.
inline constexpr std::size_t kMostTrials = 1'000'000;

/// Runs trials on threads of its own, from construction on. Trials share nothing that changes, so
/// each verdict is the same for any number of workers.
class Batch {
 public:
  /// A trial's place in the list, and its verdict.
  using Finished = std::vector<std::pair<std::size_t, Verdict>>;

  /// With no `workers`, one for each core.
  explicit Batch(std::vector<Trial> trials, unsigned workers = 0);
  ~Batch() { stop(); }
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;

  /// Waits until all are done, or for `patience`, and hands over the verdicts since the last call.
  Finished collect(std::chrono::milliseconds patience);
  /// Abandons the runs in progress. Finished ones can still be collected.
  void stop();

 private:
  void work();

  const std::vector<Trial> trials_;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<bool> stopping_ = false;

  std::mutex mutex_;
  std::condition_variable all_done_;
  Finished finished_;
  std::size_t done_ = 0;

  std::vector<std::jthread> threads_;  // last, so that they end before the rest
};

}  // namespace drivetwin
