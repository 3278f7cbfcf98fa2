#pragma once

#include <string>
#include <vector>

#include "drivetwin/viewer/figure.hpp"
#include "drivetwin/viewer/widgets.hpp"

namespace drivetwin::viewer {

/// Draws arrows, the stiffness ellipse and their labels over one viewport, for one frame.
class Overlay {
 public:
  /// Poses the figure.
  Overlay(const Lens& lens, Figure& figure, const Frame& frame);
  ~Overlay();
  Overlay(const Overlay&) = delete;
  Overlay& operator=(const Overlay&) = delete;

  void pushes();
  void contacts();
  /// The force that explains the torques which the controller's observer reports.
  void estimate();
  void ellipse();
  /// A marker at the target, with a knob beside it by which it is dragged.
  void target(const Pixel& marker, const Pixel& knob, bool hovered);
  /// A pulsing ring that asks to be dragged.
  void invitation(const Vector3& point);
  /// No later label will lie there.
  void keep_clear(const Viewport& place) { taken_.push_back(place); }
  /// Text on a dark plate, next to `where` in the given direction, and clear of earlier labels.
  void label(const Pixel& where, const Pixel& direction, const std::string& text, ImU32 tint);

 private:
  /// The nearest place above or below that is free, by preference the way of `step`.
  [[nodiscard]] Viewport free_place(const Viewport& wanted, double step) const;
  void keep_clear(const Pixel& centre, double radius);
  void arrow(const PointForce& force, ImU32 tint, float width, const std::string& text);
  void dashes(const Pixel& from, const Pixel& to, ImU32 tint);
  void ring(const Vector3& centre, const Vector3& first, const Vector3& second, ImU32 tint);

  const Lens& lens_;
  const Figure& figure_;
  const Frame& frame_;
  ImDrawList* list_;
  ImDrawListSplitter layers_;  // puts labels over all lines
  std::vector<Viewport> taken_;
};

}  // namespace drivetwin::viewer
