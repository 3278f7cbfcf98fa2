#pragma once

#include "drivetwin/viewer/figure.hpp"

namespace drivetwin::viewer {

/// A view of the figure as it is posed, from the side and with room to drag it. As much of the
/// model's own view is kept as does that.
mjvCamera first_camera(const Figure& figure);

}  // namespace drivetwin::viewer
