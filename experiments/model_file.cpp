#include "drivetwin/experiments/model_file.hpp"

#include <array>
#include <fstream>
#include <sstream>

#include "drivetwin/core/error.hpp"
#include "drivetwin/experiments/urdf.hpp"

namespace drivetwin {
namespace {

SharedModel compile(const std::filesystem::path& path, const std::string& content) {
  const bool urdf = is_urdf(content);
  std::array<char, 1024> error{};
  const std::unique_ptr<mjSpec, void (*)(mjSpec*)> spec(
      urdf ? mj_parseXMLString(with_compiler_settings(content).c_str(), nullptr, error.data(),
                               error.size())
           : mj_parseXML(path.c_str(), nullptr, error.data(), error.size()),
      mj_deleteSpec);
  if (!spec) throw InputError("{}", error.data());
  if (urdf) complete_urdf(*spec, content, std::filesystem::canonical(path).parent_path());
  mjModel* model = mj_compile(spec.get(), nullptr);
  if (model == nullptr) throw InputError("{}", mjs_getError(spec.get()));
  return share_model(model);
}

}  // namespace

SharedModel load_model(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored))
    throw InputError("no model file {}", path.string());
  refuse_mujoco_callbacks();
  const MujocoGuard guard;
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  try {
    if (content.view().empty()) throw InputError("the file is empty, or may not be read");
    return path.extension() == ".mjb" ? from_binary(content.view()) : compile(path, content.str());
  } catch (const InputError& error) {
    throw InputError("{}: {}", path.string(), error.what());
  } catch (const MujocoError& error) {
    throw InputError("{}: {}", path.string(), error.what());
  }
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
