#include "drivetwin/experiments/meter.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace drivetwin {
namespace {

constexpr double kNothing = std::numeric_limits<double>::quiet_NaN();
constexpr double kNever = std::numeric_limits<double>::infinity();
constexpr Tick kShortestBreak = kTickRate / 1000;
/// ISO/TS 15066 calls the first half second of a contact transient.
constexpr Tick kTransient = kTickRate / 2;
/// Within this, the linearised goal is right to about a micrometre for each metre of arm. rad
constexpr double kLinearRange = 1e-3;
constexpr Tick kMostTraceRows = 4000;

double squared_length(const double* v) { return v[0] * v[0] + v[1] * v[1] + v[2] * v[2]; }

double rms(double sum_of_squares, double count) {
  return count > 0 ? std::sqrt(sum_of_squares / count) : kNothing;
}

double largest(const Log& log, std::string_view channel) {
  return std::ranges::max(log.peak(channel));
}

}  // namespace

void Meter::Squares::add(double square) {
  sum += square;
  peak = std::max(peak, square);
}

// Welford's update: sums of raw squares would lose a small ripple on a large force.
void Meter::Trend::add(double value) {
  const double step = value - mean;
  mean += step / ++count;
  scatter += step * (value - mean);
  moment += step * (count - 1) / 2;
}

double Meter::Trend::rms_residual() const {
  if (count < 2) return kNothing;
  const double index_scatter = count * (count * count - 1) / 12;
  return std::sqrt(std::max(scatter - moment * moment / index_scatter, 0.0) / count);
}

Meter::Meter(const Task& task, const Simulation& simulation, Tick end, Trace* trace)
    : simulation_(simulation),
      task_(task),
      trace_(trace),
      start_(std::max(to_ticks(task.start), simulation.tick())),
      steady_start_(task.steady_start ? to_ticks(*task.steady_start)
                                      : end - (end - simulation.tick()) / 4),
      trace_interval_(std::max(kShortestBreak, (end - simulation.tick()) / kMostTraceRows)),
      demand_(to_vector3(task.force).norm()),
      direction_(to_vector3(task.force).normalized()),
      pose_(Vector::Constant(task.goal.empty() ? simulation.robot().joint_count() : 0, kNever)),
      goal_(to_vector3(task.goal)),
      last_unsettled_(start_) {
  index_of("task.metric", task.metric, metric_names());
}

// The believed model may be wrong about masses, but never about lengths.
void Meter::linearise_at(const double* target) {
  RobotModel& model = simulation_.believed_model();
  pose_ = Vector::Map(target, pose_.size());
  jacobian_ = model.jacobian(pose_, model.site());
  goal_ = model.site_position(pose_, model.site());
}

// This and `observe` run in every tick, so they work on plain numbers, which stay in registers.
inline double Meter::squared_error(const double* tip, const double* target) {
  double x = tip[0] - goal_[0];
  double y = tip[1] - goal_[1];
  double z = tip[2] - goal_[2];
  for (int j = 0; j < pose_.size(); ++j) {
    const double offset = target[j] - pose_[j];
    if (offset == 0) continue;
    if (std::abs(offset) > kLinearRange) {
      linearise_at(target);
      return squared_error(tip, target);
    }
    x -= jacobian_(0, j) * offset;
    y -= jacobian_(1, j) * offset;
    z -= jacobian_(2, j) * offset;
  }
  const double square = x * x + y * y + z * z;
  if (demand_ == 0) return square;
  const double along = x * direction_[0] + y * direction_[1] + z * direction_[2];
  return std::max(square - along * along, 0.0);
}

void Meter::count_contact(Tick tick, double force_squared) {
  force_.add(force_squared);
  if (!first_touch_) {
    first_touch_ = tick;
    approach_error_ = error_;
  } else if (tick - last_touch_ > kShortestBreak) {
    ++bounces_;
  }
  last_touch_ = tick;
  if (tick - *first_touch_ >= kTransient) clamping_force_.add(force_squared);
}

void Meter::observe(const TickTrace& ticks) {
  for (int i = 0; i < ticks.count; ++i) {
    const Tick tick = ticks.first_tick + i;
    const double* target = &ticks.target_position(0, i);
    const double error = squared_error(&ticks.tip_position(0, i), target);
    const double push = squared_length(&ticks.push_force(0, i));
    const double contact = squared_length(&ticks.contact_force(0, i));
    double force = 0;
    if (contact > 0) {
      force = demand_ > 0 ? -direction_.dot(ticks.contact_force.col(i)) : std::sqrt(contact);
    }
    if (trace_ != nullptr && tick % trace_interval_ == 0) {
      trace_->push_back({to_seconds(tick), std::sqrt(error), force, std::sqrt(push)});
    }
    if (tick <= start_) continue;

    if (contact > 0) count_contact(tick, contact);
    if (push > 0) push_.add(push);
    error_.add(error);
    for (int j = 0; j < ticks.link_position.rows(); ++j) {
      const double miss = ticks.link_position(j, i) - target[j];
      joint_error_ += miss * miss;
    }
    const bool settled = demand_ > 0 ? std::abs(force - demand_) <= task_.force_tolerance
                                     : error <= task_.tolerance * task_.tolerance;
    if (!settled) last_unsettled_ = tick;
    if (tick <= steady_start_) continue;

    steady_error_.add(error);
    steady_force_.add(force);
  }
}

Metrics Meter::metrics(const Log& log) const {
  // A run that ends before the task starts must not pass for want of evidence.
  const auto count = static_cast<double>(simulation_.tick() - start_);
  const auto peak = [count](const Squares& of) {
    return count > 0 ? std::sqrt(of.peak) : kNothing;
  };
  const double steady_count = steady_force_.count;
  const double offset = steady_force_.mean - demand_;
  const bool settled = last_unsettled_ < simulation_.tick();
  return {
      .rms_error = rms(error_.sum, count),
      .peak_error = peak(error_),
      .steady_error = rms(steady_error_.sum, steady_count),
      .approach_error = peak(first_touch_ ? approach_error_ : error_),
      .joint_error = rms(joint_error_, count),
      .settling_time = settled ? to_seconds(last_unsettled_ - start_) : kNever,
      .peak_force = peak(force_),
      .steady_force = steady_count > 0 ? steady_force_.mean : kNothing,
      .force_error = rms(steady_force_.scatter + steady_count * offset * offset, steady_count),
      .force_ripple = steady_force_.rms_residual(),
      .clamping_force = peak(clamping_force_),
      .bounces = static_cast<double>(bounces_),
      .peak_push = peak(push_),
      .rms_push = rms(push_.sum, count),
      .peak_torque = largest(log, "gear_torque"),
      .peak_current = largest(log, "current_q"),
      .energy = log.energy.supply,
      .heat = log.energy.losses(),
      .peak_temperature = largest(log, "winding_temperature"),
      .saturated_time = log.saturated_time,
      .faults = static_cast<double>(
          std::ranges::count_if(log.status_times, is_fault, &StatusTime::status)),
  };
}

}  // namespace drivetwin
