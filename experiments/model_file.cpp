#include "drivetwin/experiments/model_file.hpp"

#include <array>

#include "drivetwin/core/error.hpp"

namespace drivetwin {

SharedModel load_model(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored))
    throw InputError("no model file {}", path.string());
  refuse_mujoco_callbacks();
  const MujocoGuard guard;
  if (path.extension() == ".mjb") {
    mjModel* model = mj_loadModel(path.c_str(), nullptr);
    if (model == nullptr)
      throw InputError("{}: not a binary model of this MuJoCo version", path.string());
    return share_model(model);
  }
  std::array<char, 1024> error{};
  const std::unique_ptr<mjSpec, void (*)(mjSpec*)> spec(
      mj_parseXML(path.c_str(), nullptr, error.data(), error.size()), mj_deleteSpec);
  if (!spec) throw InputError("{}: {}", path.string(), error.data());
  mjModel* model = mj_compile(spec.get(), nullptr);
  if (model == nullptr) throw InputError("{}: {}", path.string(), mjs_getError(spec.get()));
  return share_model(model);
}

std::string to_binary(const mjModel& model) {
  std::string bytes(mj_sizeModel(&model), '\0');
  mj_saveModel(&model, nullptr, bytes.data(), static_cast<int>(bytes.size()));
  return bytes;
}

SharedModel from_binary(std::string_view bytes) {
  const MujocoGuard guard;
  mjModel* model = mj_loadModelBuffer(bytes.data(), static_cast<int>(bytes.size()));
  if (model == nullptr) throw InputError("not a binary model of this MuJoCo version");
  return share_model(model);
}

}  // namespace drivetwin
