#include "drivetwin/experiments/meter.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "drivetwin/engine/coupling/vectors.hpp"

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

double squared_length(const Lanes& v) { return v[0] * v[0] + v[1] * v[1] + v[2] * v[2]; }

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
  ++count;
  if (step == 0) return;
  mean += step / count;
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
void Meter::linearise_at(const TickTrace& ticks, int i) {
  RobotModel& model = simulation_.believed_model();
  pose_ = ticks.first_target + i * ticks.target_step;
  jacobian_ = model.jacobian(pose_, model.site());
  goal_ = model.site_position(pose_, model.site());
}

auto Meter::offset_at(const TickTrace& ticks, int i) const {
  return (ticks.first_target + i * ticks.target_step).head(pose_.size()) - pose_;
}

bool Meter::is_linear_at(const TickTrace& ticks, int i) const {
  return (offset_at(ticks, i).array().abs() <= kLinearRange).all();
}

void Meter::find_errors(const TickTrace& ticks) {
  const bool stays_linear = is_linear_at(ticks, 0) && is_linear_at(ticks, ticks.count - 1);
  for (int i = 0; i < ticks.count;) {
    if (!stays_linear && !is_linear_at(ticks, i)) linearise_at(ticks, i);
    Vector3 goal = goal_;
    Vector3 step = Vector3::Zero();
    for (int j = 0; j < pose_.size(); ++j) {
      goal += jacobian_.col(j) * offset_at(ticks, i)[j];
      step += jacobian_.col(j) * ticks.target_step[j];
    }
    do {
      // Scalars, since lanes are slow outside the tick loop's instruction sets.
      const Lanes& tip = ticks.tip_position[i];
      const double x = tip[0] - goal[0];
      const double y = tip[1] - goal[1];
      const double z = tip[2] - goal[2];
      const double along =
          demand_ > 0 ? x * direction_[0] + y * direction_[1] + z * direction_[2] : 0;
      errors_[i] = std::abs(x * x + y * y + z * z - along * along);
      goal += step;
    } while (++i < ticks.count && (stays_linear || is_linear_at(ticks, i)));
  }
}

void Meter::count_contact(Tick tick, double force_squared) {
  force_.add(force_squared);
  if (!first_touch_) {
    first_touch_ = tick;
  } else if (tick - last_touch_ > kShortestBreak) {
    ++bounces_;
  }
  last_touch_ = tick;
  if (tick - *first_touch_ >= kTransient) clamping_force_.add(force_squared);
}

void Meter::observe(const TickTrace& ticks) {
  find_errors(ticks);
  if (trace_ != nullptr) add_to_trace(ticks);
  const auto first_after = [&](Tick tick) {
    return static_cast<int>(std::clamp<Tick>(tick + 1 - ticks.first_tick, 0, ticks.count));
  };
  const int first = first_after(start_);
  if (!first_touch_) approach_error_ = error_;
  if (demand_ > 0 || ticks.has_forces) count_forces(ticks, first);
  count_errors(ticks, first);
  for (int i = std::max(first, first_after(steady_start_)); i < ticks.count; ++i) {
    steady_error_.add(errors_[i]);
    steady_force_.add(force_at(ticks, i));
  }
}

double Meter::force_at(const TickTrace& ticks, int i) const {
  return demand_ > 0 ? -direction_.dot(to_vector(ticks.contact_force[i]))
                     : std::sqrt(squared_length(ticks.contact_force[i]));
}

void Meter::add_to_trace(const TickTrace& ticks) {
  for (int i = 0; i < ticks.count; ++i) {
    if ((ticks.first_tick + i) % trace_interval_ != 0) continue;
    trace_->push_back({to_seconds(ticks.first_tick + i), std::sqrt(errors_[i]), force_at(ticks, i),
                       std::sqrt(squared_length(ticks.push_force[i]))});
  }
}

void Meter::count_forces(const TickTrace& ticks, int first) {
  for (int i = first; i < ticks.count; ++i) {
    const Tick tick = ticks.first_tick + i;
    const double contact = squared_length(ticks.contact_force[i]);
    if (contact > 0) count_contact(tick, contact);
    if (!first_touch_) approach_error_.add(errors_[i]);
    push_.add(squared_length(ticks.push_force[i]));
    if (demand_ > 0 && std::abs(force_at(ticks, i) - demand_) > task_.force_tolerance) {
      last_unsettled_ = tick;
    }
  }
}

void Meter::count_errors(const TickTrace& ticks, int first) {
  const int count = ticks.count - first;
  if (count == 0) return;
  const auto errors = Vector::Map(&errors_[first], count);
  const double peak = errors.maxCoeff();
  error_.sum += errors.sum();
  error_.peak = std::max(error_.peak, peak);
  const double tolerance = task_.tolerance * task_.tolerance;
  for (int i = first; demand_ == 0 && peak > tolerance && i < ticks.count; ++i) {
    if (errors_[i] > tolerance) last_unsettled_ = ticks.first_tick + i;
  }
  for (int j = 0; j < ticks.first_target.size(); ++j) {
    const TickTrace::Series& position = ticks.link_position[j / kLanes];
    double target = ticks.first_target[j] + first * ticks.target_step[j];
    double squares = 0;
    for (int i = first; i < ticks.count; ++i, target += ticks.target_step[j]) {
      squares += std::pow(position[i][j % kLanes] - target, 2);
    }
    joint_error_ += squares;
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
