#pragma once

#include "drivetwin/core/linear_algebra.hpp"
#include "drivetwin/engine/drive/lanes.hpp"

namespace drivetwin {

inline Lanes to_lanes(const Vector3& v) { return {v.x(), v.y(), v.z()}; }
inline Vector3 to_vector(const Lanes& v) { return {v[0], v[1], v[2]}; }

}  // namespace drivetwin
