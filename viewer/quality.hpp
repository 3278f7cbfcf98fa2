#pragma once

namespace drivetwin {

/// Of the picture: `smooth` adds anti-aliasing, and `full` shadows, reflections and the sky.
enum class Quality { plain, smooth, full };

}  // namespace drivetwin
