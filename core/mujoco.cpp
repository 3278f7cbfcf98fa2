#include "drivetwin/core/mujoco.hpp"

#include <array>
#include <atomic>
#include <mutex>
#include <utility>

#include "drivetwin/core/error.hpp"

namespace drivetwin {
namespace {

thread_local int guard_depth = 0;
std::atomic<mjfLogHandler> outer_handler = nullptr;

void handle_message(const mjLogMessage* message) {
  if (guard_depth == 0) {
    if (const mjfLogHandler outer = outer_handler.load()) outer(message);
  } else if (message->level == mjLOG_ERROR) {
    throw MujocoError(std::string("MuJoCo: ") + message->subject);
  }
}

}  // namespace

MujocoGuard::MujocoGuard() {
  static std::once_flag installed;
  std::call_once(installed, [] { outer_handler = mju_setLogHandler(handle_message); });
  ++guard_depth;
}

MujocoGuard::~MujocoGuard() { --guard_depth; }

MujocoGuard::Pause::Pause() : depth_(std::exchange(guard_depth, 0)) {}

MujocoGuard::Pause::~Pause() { guard_depth = depth_; }

void refuse_mujoco_callbacks() {
  const std::array<std::pair<const char*, bool>, 7> callbacks{{
      {"mjcb_control", mjcb_control != nullptr},
      {"mjcb_passive", mjcb_passive != nullptr},
      {"mjcb_contactfilter", mjcb_contactfilter != nullptr},
      {"mjcb_sensor", mjcb_sensor != nullptr},
      {"mjcb_act_dyn", mjcb_act_dyn != nullptr},
      {"mjcb_act_gain", mjcb_act_gain != nullptr},
      {"mjcb_act_bias", mjcb_act_bias != nullptr},
  }};
  for (const auto& [name, is_set] : callbacks) {
    if (is_set) {
      throw InputError(
          "MuJoCo's callback {0} is set and would act on the twin too; clear it "
          "first, in Python with mujoco.set_{0}(None)",
          name);
    }
  }
}

SharedModel share_model(mjModel* model) { return {model, mj_deleteModel}; }

Mujoco::Mujoco(const mjModel& model) {
  const MujocoGuard guard;
  model_.reset(mj_copyModel(nullptr, &model));
  data_.reset(mj_makeData(model_.get()));
}

Mujoco::Mujoco(const Mujoco& other) : Mujoco(*other.model_) {
  mj_copyState(model(), other.data(), data(), mjSTATE_INTEGRATION);
}

std::vector<std::string> object_names(const mjModel& model, mjtObj type, mjtSize count) {
  std::vector<std::string> names;
  for (int id = 0; id < count; ++id) {
    const char* name = mj_id2name(&model, type, id);
    names.emplace_back(name == nullptr ? "" : name);
  }
  return names;
}

}  // namespace drivetwin
