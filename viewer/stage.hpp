#pragma once

#include <array>
#include <optional>

#include "drivetwin/viewer/figure.hpp"
#include "drivetwin/viewer/quality.hpp"

namespace drivetwin::viewer {

/// Renders frames in three dimensions, with MuJoCo, in the current OpenGL context.
class Stage {
 public:
  explicit Stage(const Simulation& simulation);
  ~Stage();
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;

  /// To an offscreen buffer. Follow it with `show` or `keep`.
  void render(const Frame& frame, const Lens& lens, int width, int height, bool ghost);
  /// Finishes the picture in the window, or where it is, for more drawing and then `read`.
  void show(const mjrRect& where);
  static void keep(int width, int height);
  /// Rows of red, green and blue bytes, from the bottom up.
  void read(unsigned char* pixels, int width, int height);

  [[nodiscard]] Figure& figure() { return figure_; }
  [[nodiscard]] Lens lens(const Viewport& viewport) const {
    return {figure_.model(), camera, viewport};
  }
  void reset_camera() { camera = home_; }

  mjvCamera camera{};
  Quality quality = Quality::full;  // at first, what suits the renderer

 private:
  mjvGeom* add(mjtGeom type, const Vector3& size, const Vector3& centre, const double* axes,
               const std::array<float, 4>& rgba);
  void add_surface(const Surface& surface);
  void add_weight(double mass);
  void add_ghost(const Frame& frame);

  Figure figure_;
  std::optional<Vector3> floor_;  // for a model that has no scenery
  mjvCamera home_{};
  int most_samples_ = 0;
  mjvOption options_{};
  mjvScene scene_{};
  mjrContext context_{};
};

}  // namespace drivetwin::viewer
