#include "drivetwin/experiments/start_cache.hpp"

#include "drivetwin/experiments/scenario.hpp"

namespace drivetwin {
namespace {

thread_local StartCache* present = nullptr;

template <class Map>
auto find_or_make(Map& map, const typename Map::key_type& key, const auto& make) {
  const auto found = map.find(key);
  return found != map.end() ? found->second : map.emplace(key, make()).first->second;
}

}  // namespace

StartCache::StartCache() : outer_(std::exchange(present, this)) {}

StartCache::~StartCache() { present = outer_; }

Drive StartCache::drive(const std::string& preset) {
  const auto read = [&] { return load_drive(preset); };
  return present == nullptr ? read() : find_or_make(present->drives_, preset, read);
}

std::shared_ptr<const Robot> StartCache::robot(const SharedModel& model,
                                               const std::vector<std::string>& joints) {
  const auto prepare = [&] { return std::make_shared<const Robot>(model, joints); };
  return present == nullptr ? prepare() : find_or_make(present->robots_, {model, joints}, prepare);
}

}  // namespace drivetwin
