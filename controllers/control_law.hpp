#pragma once

#include "drivetwin/controllers/cloneable.hpp"
#include "drivetwin/controllers/tuning.hpp"
#include "drivetwin/core/controller.hpp"

namespace drivetwin {

/// A built-in controller: a law of its own, and the parts that attach to any law.
class ControlLaw : public Controller {
 public:
  Response response;
  bool gravity = true;

  void declare(Parameters& p) final {
    declare_law(p);
    p.flag("gravity", &gravity, "Feed the model's gravity torque forward");
    response.declare(p);
  }
  void prepare(RobotModel& model, double period) final {
    tuning_ = tune(model);
    prepare_law(model, period);
  }
  void reset(const Measurement& m) final {
    Vector holding = m.applied_torque;
    if (gravity) holding -= m.model->gravity(m.measured_position);
    reset_law(m, holding);
  }
  void update(const Measurement& m, Command& command) final {
    if (gravity) command.torque = m.model->gravity(m.measured_position);
    update_law(m, command);
  }
  void report(ControllerReport& report) const final { report_law(report); }
  void archive(Archive& a) final { archive_law(a); }

 protected:
  virtual void declare_law(Parameters& p) = 0;
  virtual void prepare_law(RobotModel& model, double period) = 0;
  virtual void reset_law(const Measurement& /*m*/, const Vector& /*holding*/) {}
  virtual void update_law(const Measurement& m, Command& command) = 0;
  virtual void report_law(ControllerReport& report) const = 0;
  virtual void archive_law(Archive& /*a*/) {}
  [[nodiscard]] const Tuning& tuning() const { return tuning_; }

 private:
  Tuning tuning_;
};

}  // namespace drivetwin
