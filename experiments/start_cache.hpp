#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "drivetwin/core/drive.hpp"
#include "drivetwin/engine/robot.hpp"

namespace drivetwin {

/// While one lives, its thread reads each drive preset and prepares each robot only once, which
/// halves the cost of starting a run. A lasting cache would miss edits of the files.
class StartCache {
 public:
  StartCache();
  ~StartCache();
  StartCache(const StartCache&) = delete;
  StartCache& operator=(const StartCache&) = delete;

  static Drive drive(const std::string& preset);
  static std::shared_ptr<const Robot> robot(const SharedModel& model,
                                            const std::vector<std::string>& joints);

 private:
  StartCache* outer_;
  std::map<std::string, Drive> drives_;
  std::map<std::pair<SharedModel, std::vector<std::string>>, std::shared_ptr<const Robot>> robots_;
};

}  // namespace drivetwin
