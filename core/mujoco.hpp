#pragma once

#include <mujoco/mujoco.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace drivetwin {

/// An error inside MuJoCo. The mjData that was in use must be reset before it is used again.
class MujocoError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// While one lives on this thread, MuJoCo's errors throw MujocoError instead of ending the
/// process, and its warnings write no file. Other users of MuJoCo keep their own handler.
class MujocoGuard {
 public:
  MujocoGuard();
  ~MujocoGuard();
  MujocoGuard(const MujocoGuard&) = delete;
  MujocoGuard& operator=(const MujocoGuard&) = delete;

  /// Lifts the guard while foreign code, such as a user's controller, runs.
  class Pause {
   public:
    Pause();
    ~Pause();
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;

   private:
    int depth_;
  };
};

/// Throws InputError if a process-wide physics callback is set: it would run on our data too.
void refuse_mujoco_callbacks();

using SharedModel = std::shared_ptr<const mjModel>;

/// Takes ownership.
SharedModel share_model(mjModel* model);

/// A model of one's own with its data. Copies are deep.
class Mujoco {
 public:
  explicit Mujoco(const mjModel& model);
  Mujoco(const Mujoco& other);
  Mujoco(Mujoco&&) = default;
  Mujoco& operator=(const Mujoco& other) { return *this = Mujoco(other); }
  Mujoco& operator=(Mujoco&&) = default;
  ~Mujoco() = default;

  [[nodiscard]] mjModel* model() const { return model_.get(); }
  [[nodiscard]] mjData* data() const { return data_.get(); }

 private:
  struct Free {
    void operator()(mjModel* model) const { mj_deleteModel(model); }
    void operator()(mjData* data) const { mj_deleteData(data); }
  };

  std::unique_ptr<mjModel, Free> model_;
  std::unique_ptr<mjData, Free> data_;
};

/// The names of the first `count` objects of one type; empty for those without.
std::vector<std::string> object_names(const mjModel& model, mjtObj type, mjtSize count);

}  // namespace drivetwin
