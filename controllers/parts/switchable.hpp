#pragma once

#include "drivetwin/core/parameters.hpp"

namespace drivetwin {

/// A part that also stands alone, with the key `enabled` that it needs inside a law.
template <class Part>
struct Switchable : Part {
  bool enabled = false;

  void declare(Parameters& p) {
    p.flag("enabled", &enabled, Part::kUse);
    Part::declare(p);
  }
};

}  // namespace drivetwin
