#pragma once

#include "drivetwin/core/parameters.hpp"

namespace drivetwin {

/// A key of a part, such as `controller.observer.bandwidth`, would do nothing while the part is
/// off. This adds `enabled = true` for each such part, unless the settings say `enabled` too.
/// The bare name of a part stands for its `enabled`.
void switch_on_named_parts(Settings& settings);

}  // namespace drivetwin
