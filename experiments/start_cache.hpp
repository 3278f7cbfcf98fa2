#pragma once

#include <map>
#include <string>

#include "drivetwin/core/drive.hpp"

namespace drivetwin {

/// While one lives, its thread reads each drive preset once. Parsing them is otherwise a third of
/// the cost of starting a run, and a lasting cache would miss edits of the files.
class PresetCache {
 public:
  PresetCache();
  ~PresetCache();
  PresetCache(const PresetCache&) = delete;
  PresetCache& operator=(const PresetCache&) = delete;

  static Drive load(const std::string& name);

 private:
  PresetCache* outer_;
  std::map<std::string, Drive> drives_;
};

}  // namespace drivetwin
