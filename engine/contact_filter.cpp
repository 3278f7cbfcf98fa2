// A compiled model has no room for more excluded pairs. So geoms that behave alike become a class,
// each class gets one bit as its contype, and its conaffinity lists the classes that it touches.

#include "drivetwin/engine/contact_filter.hpp"

#include <algorithm>
#include <compare>
#include <map>
#include <vector>

namespace drivetwin {
namespace {

constexpr int kMostClasses = 31;

struct GeomClass {
  int type = 0;
  int affinity = 0;
  int part = 0;  // zero, unless some of its contacts are to be ignored

  auto operator<=>(const GeomClass&) const = default;
};

/// A body's id or, below zero, one of the world's geoms.
int part_of(const mjModel& m, int geom) {
  return m.geom_bodyid[geom] > 0 ? m.geom_bodyid[geom] : -1 - geom;
}

void update_body_masks(mjModel& m) {
  std::fill_n(m.body_contype, m.nbody, 0);
  std::fill_n(m.body_conaffinity, m.nbody, 0);
  for (int geom = 0; geom < m.ngeom; ++geom) {
    m.body_contype[m.geom_bodyid[geom]] |= m.geom_contype[geom];
    m.body_conaffinity[m.geom_bodyid[geom]] |= m.geom_conaffinity[geom];
  }
}

}  // namespace

bool ignore_contacts(mjModel& model, const std::set<GeomPair>& pairs) {
  std::set<std::pair<int, int>> ignored;
  std::set<int> parts;
  for (const auto& [first, second] : pairs) {
    const int a = part_of(model, first);
    const int b = part_of(model, second);
    ignored.insert({{a, b}, {b, a}});
    parts.insert({a, b});
  }
  std::map<GeomClass, std::vector<std::pair<int*, int*>>> classes;
  const auto enrol = [&](int& type, int& affinity, int part) {
    if ((type | affinity) == 0) return;
    classes[{type, affinity, parts.contains(part) ? part : 0}].emplace_back(&type, &affinity);
  };
  for (int i = 0; i < model.ngeom; ++i) {
    enrol(model.geom_contype[i], model.geom_conaffinity[i], part_of(model, i));
  }
  for (int i = 0; i < model.nflex; ++i) enrol(model.flex_contype[i], model.flex_conaffinity[i], 0);
  if (std::ssize(classes) > kMostClasses) return false;

  for (int own_bit = 0; const auto& [own, members] : classes) {
    int touched = 0;
    for (int bit = 0; const auto& entry : classes) {
      const GeomClass& other = entry.first;
      const bool compatible = ((own.type & other.affinity) | (other.type & own.affinity)) != 0;
      if (compatible && !ignored.contains({own.part, other.part})) touched |= 1 << bit;
      ++bit;
    }
    for (const auto& [type, affinity] : members) {
      *type = 1 << own_bit;
      *affinity = touched;
    }
    ++own_bit;
  }
  update_body_masks(model);
  return true;
}

}  // namespace drivetwin
