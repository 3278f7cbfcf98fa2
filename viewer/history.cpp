#include "drivetwin/viewer/history.hpp"

#include <algorithm>
#include <utility>

namespace drivetwin::viewer {
namespace {

constexpr double kMostValues = 3e7;  // in one recording: 240 MB

Log empty_log(const Robot& robot, Tick stride, Tick start, Tick end) {
  return {{kTickRate / static_cast<double>(stride), channel_names()},
          robot.joint_names,
          static_cast<int>(robot.start_pose.size()),
          start,
          end};
}

}  // namespace

History::History(const Simulation& simulation) : stride_(kTickRate / 1000) {
  const std::vector<std::string> names = column_names(empty_log(simulation.robot(), 1, 0, 0));
  const auto most_rows = static_cast<Tick>(kMostValues / static_cast<double>(names.size()));
  while (to_ticks(kHistoryTime) / stride_ > most_rows) stride_ *= 2;
  recording_ = Recording(names, to_ticks(kHistoryTime) / stride_);
  detail_ = Recording(names, std::min(to_ticks(kDetailTime), most_rows));
}

void History::record(Experiment& experiment, Tick end) {
  const Simulation& simulation = experiment.simulation();
  Log log = empty_log(simulation.robot(), detailed_ ? 1 : stride_, simulation.tick(), end);
  try {
    experiment.advance(end, &log);
  } catch (...) {
    take(log);
    throw;
  }
  take(log);
}

void History::take(const Log& log) {
  const Log::Column& time = log.column("time");
  for (std::size_t i = 0; i < log.size(); ++i) {
    const std::span<const double> row(log.data() + i * log.row_width(), log.row_width());
    if (detailed_) detail_.append(row);
    if (to_ticks(log.at(i, time)) % stride_ == 0) recording_.append(row);
  }
}

void History::keep(Frame frame) {
  frames_.push_back(std::move(frame));
  while (frames_.front().time < frames_.back().time - kHistoryTime) frames_.pop_front();
}

void History::clear() {
  recording_.clear();
  detail_.clear();
  frames_.clear();
}

void History::set_detailed(bool detailed) {
  if (std::exchange(detailed_, detailed) != detailed) detail_.clear();
}

Frame History::frame_at(double moment, const Robot& robot) const {
  const auto later = std::ranges::upper_bound(frames_, moment, {}, &Frame::time);
  Frame frame = later == frames_.begin() ? *later : *(later - 1);
  frame.read(recording_, robot, moment);
  return frame;
}

Log History::to_log(const Robot& robot) const {
  if (recording_.empty()) throw InputError("nothing has been recorded yet");
  Log log = empty_log(robot, stride_, to_ticks(recording_.time(0)) - 1,
                      to_ticks(recording_.time(recording_.size() - 1)));
  for (std::size_t i = 0; i < recording_.size(); ++i) {
    std::ranges::copy(recording_.row(i), log.add_row().begin());
  }
  return log;
}

}  // namespace drivetwin::viewer
