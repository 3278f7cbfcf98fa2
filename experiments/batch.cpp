#include "drivetwin/experiments/batch.hpp"

#include <algorithm>

#include "drivetwin/experiments/start_cache.hpp"

namespace drivetwin {
namespace {

struct Stopped {};

}  // namespace

Batch::Batch(std::vector<Trial> trials, unsigned workers) : trials_(std::move(trials)) {
  if (trials_.size() > kMostTrials) {
    throw InputError("{} runs: the limit is {}", trials_.size(), kMostTrials);
  }
  if (workers == 0) workers = std::max(std::thread::hardware_concurrency(), 1U);
  try {
    while (threads_.size() < std::min<std::size_t>(workers, trials_.size())) {
      threads_.emplace_back([this] { work(); });
    }
  } catch (...) {
    stop();
    throw;
  }
}

void Batch::work() {
  StartCache cache;
  const std::function<void()> poll = [this] {
    if (stopping_) throw Stopped();
  };
  for (std::size_t index = next_++; index < trials_.size() && !stopping_; index = next_++) {
    Verdict verdict;
    try {
      verdict = run_trial(trials_[index], poll);
    } catch (const Stopped&) {
      return;
    } catch (const std::exception& problem) {
      verdict = Verdict::unfinished(Verdict::Outcome::error, problem.what());
    }
    const std::scoped_lock lock(mutex_);
    finished_.emplace_back(index, std::move(verdict));
    if (++done_ == trials_.size()) all_done_.notify_all();
  }
}

Batch::Finished Batch::collect(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  all_done_.wait_for(lock, patience, [this] { return done_ == trials_.size() || stopping_; });
  return std::exchange(finished_, {});
}

void Batch::stop() {
  stopping_ = true;
  threads_.clear();
}

}  // namespace drivetwin
