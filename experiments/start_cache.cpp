#include "drivetwin/experiments/preset_cache.hpp"

#include <utility>

#include "drivetwin/experiments/scenario.hpp"

namespace drivetwin {
namespace {

thread_local PresetCache* present = nullptr;

}  // namespace

PresetCache::PresetCache() : outer_(std::exchange(present, this)) {}

PresetCache::~PresetCache() { present = outer_; }

Drive PresetCache::load(const std::string& name) {
  if (present == nullptr) return load_drive(name);
  if (!present->drives_.contains(name)) present->drives_.emplace(name, load_drive(name));
  return present->drives_.at(name);
}

}  // namespace drivetwin
