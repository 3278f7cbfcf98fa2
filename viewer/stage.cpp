#include "drivetwin/viewer/stage.hpp"

#include <GL/gl.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <span>
#include <string_view>

#include "drivetwin/viewer/first_camera.hpp"

namespace drivetwin::viewer {
namespace {

/// MuJoCo clears to black. Lifting the dark tones afterwards costs far less than a sky.
void light_background(const mjrRect& where) {
  glPushAttrib(GL_ALL_ATTRIB_BITS);
  for (const GLenum feature : {GL_LIGHTING, GL_DEPTH_TEST, GL_CULL_FACE, GL_SCISSOR_TEST, GL_FOG}) {
    glDisable(feature);
  }
  for (const GLenum matrix : {GL_PROJECTION, GL_MODELVIEW}) {
    glMatrixMode(matrix);
    glLoadIdentity();
  }
  glViewport(where.left, where.bottom, where.width, where.height);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE_MINUS_DST_COLOR, GL_ONE);
  glColor3f(0.13F, 0.155F, 0.205F);
  glRectf(-1, -1, 1, 1);
  glPopAttrib();
}

bool renders_in_software() {
  const std::string_view name = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
  return std::ranges::any_of(std::array{"llvmpipe", "softpipe", "Software"},
                             [&](const char* part) { return name.find(part) != name.npos; });
}

bool has_scenery(const mjModel& model) {
  return std::ranges::count(std::span(model.geom_bodyid, model.ngeom), 0) > 0;
}

/// Under the robot's root, and below all of it.
Vector3 place_floor(const Figure& figure) {
  Vector3 centre = figure.base();
  for (const Vector3& corner : figure.outline()) centre.z() = std::min(centre.z(), corner.z());
  return centre - Vector3(0, 0, 0.006 * figure.reach());
}

}  // namespace

Stage::Stage(const Simulation& simulation) : figure_(simulation) {
  constexpr int kSpareGeoms = 2000;
  const MujocoGuard guard;
  mjModel& model = figure_.model();
  model.vis.global.orthographic = 0;
  model.vis.quality.numquads = 1;
  model.vis.quality.numstacks = std::min(model.vis.quality.numstacks, 10);
  model.vis.quality.shadowsize = 2048;
  // A URDF has no lamp, and a robot without its scene at most a weak one. MuJoCo's headlight is
  // dim.
  if (model.nlight == 0 || !has_scenery(model)) {
    std::ranges::fill(model.vis.headlight.ambient, 0.3F);
    std::ranges::fill(model.vis.headlight.diffuse, 0.65F);
  }
  figure_.pose(simulation.read("scene_position"));
  camera = home_ = first_camera(figure_);
  mjv_defaultOption(&options_);
  mjv_defaultScene(&scene_);
  mjv_makeScene(&model, &scene_, static_cast<int>(2 * model.ngeom + model.nsite) + kSpareGeoms);
  mjr_defaultContext(&context_);
  mjr_makeContext(&model, &context_, mjFONTSCALE_50);
  most_samples_ = context_.offSamples;
  quality = renders_in_software() ? Quality::smooth : Quality::full;
  if (!has_scenery(model)) floor_ = place_floor(figure_);
}

Stage::~Stage() {
  mjr_freeContext(&context_);
  mjv_freeScene(&scene_);
}

mjvGeom* Stage::add(mjtGeom type, const Vector3& size, const Vector3& centre, const double* axes,
                    const std::array<float, 4>& rgba) {
  if (scene_.ngeom == scene_.maxgeom) return nullptr;
  mjvGeom* geom = &scene_.geoms[scene_.ngeom++];
  mjv_initGeom(geom, type, size.data(), centre.data(), axes, rgba.data());
  geom->category = mjCAT_STATIC;
  geom->specular = 0.1F;
  return geom;
}

void Stage::add_surface(const Surface& surface) {
  const Vector3 tint =
      surface.color.empty() ? Vector3(0.62, 0.66, 0.72) : to_vector3(surface.color);
  std::array<float, 4> rgba{0, 0, 0, 1};
  Eigen::Map<Eigen::Vector3f>(rgba.data()) = tint.cast<float>();
  const Slab slab(surface, figure_.reach());
  if (surface.wave_amplitude == 0) {
    add(mjGEOM_BOX, slab.half_size, slab.centre, slab.axes.data(), rgba);
    return;
  }
  const double length = 2 * slab.half_size.x();
  const int strips = static_cast<int>(std::clamp(16 * length / surface.wave_length, 1.0, 200.0));
  const Vector3 half_size(length / strips / 2, slab.half_size.y(), slab.half_size.z());
  for (int i = 0; i < strips; ++i) {
    const double along = (2 * i + 1 - strips) * half_size.x();
    const double height =
        surface.wave_amplitude * std::sin(2 * std::numbers::pi * along / surface.wave_length);
    add(mjGEOM_BOX, half_size, slab.centre + slab.axes * Vector3(along, 0, height),
        slab.axes.data(), rgba);
  }
}

void Stage::add_weight(double mass) {
  constexpr double kDensity = 2500;  // kg/m3
  constexpr std::array kBrass{0.85F, 0.66F, 0.3F, 1.0F};
  const double radius = std::cbrt(mass / kDensity / (2 * std::numbers::pi));
  const Vector3 tip = figure_.position(figure_.tip());
  const Vector3 down(0, 0, -radius);
  add(mjGEOM_CYLINDER, {radius / 12, radius, 0}, tip + down, nullptr, kBrass);
  add(mjGEOM_CYLINDER, {radius, radius, 0}, tip + 3 * down, nullptr, kBrass);
}

void Stage::add_ghost(const Frame& frame) {
  const Vector3 tip = figure_.position(figure_.tip());
  figure_.pose(frame, frame.target);
  const double apart = (figure_.position(figure_.tip()) - tip).norm() / figure_.reach();
  const double opacity = 0.16 * std::min(1.0, (apart - 0.005) / 0.04);  // fades in as they part
  if (opacity > 0) {
    const int first = scene_.ngeom;
    mjv_addGeoms(&figure_.model(), &figure_.data(), &options_, nullptr, mjCAT_DYNAMIC, &scene_);
    const std::span added(scene_.geoms + first, scene_.geoms + scene_.ngeom);
    const auto others = std::ranges::remove_if(added, [&](const mjvGeom& geom) {
      return geom.objtype != mjOBJ_GEOM ||
             !figure_.is_link(figure_.model().geom_bodyid[geom.objid]);
    });
    scene_.ngeom -= static_cast<int>(others.size());
    for (mjvGeom& geom : added) {
      std::ranges::copy(std::array{0.7F, 0.82F, 1.0F, static_cast<float>(opacity)},
                        std::begin(geom.rgba));
      // A little smaller, so that it never fights with the robot where the two coincide.
      for (float& entry : geom.mat) entry *= 0.98F;
      geom.matid = geom.texid = -1;
      geom.category = mjCAT_DECOR;
    }
  }
  figure_.pose(frame.pose);
}

void Stage::render(const Frame& frame, const Lens& lens, int width, int height, bool ghost) {
  const MujocoGuard guard;
  mjModel* model = &figure_.model();
  mjData* data = &figure_.data();
  figure_.pose(frame.pose);
  mj_camlight(model, data);
  mj_flex(model, data);
  mj_tendon(model, data);
  mjvCamera seen = lens.camera();
  mjv_updateScene(model, data, &options_, nullptr, &seen, mjCAT_ALL, &scene_);
  for (const Surface& surface : frame.surfaces) {
    if (surface.enabled) add_surface(surface);
  }
  if (frame.weight > 0) add_weight(frame.weight);
  if (ghost) add_ghost(frame);

  if (floor_) {
    add(mjGEOM_CYLINDER, figure_.reach() * Vector3(0.8, 0.005, 0), *floor_, nullptr,
        {0.17F, 0.18F, 0.21F, 1});
  }

  const int samples = quality == Quality::plain ? 0 : std::min(4, most_samples_);
  if (width != context_.offWidth || height != context_.offHeight ||
      samples != context_.offSamples) {
    context_.offSamples = samples;
    context_.offWidth = 0;  // or MuJoCo would see no change
    mjr_resizeOffscreen(width, height, &context_);
  }
  for (const mjtRndFlag costly : {mjRND_SHADOW, mjRND_REFLECTION, mjRND_SKYBOX, mjRND_HAZE}) {
    scene_.flags[costly] = quality == Quality::full ? 1 : 0;
  }
  mjr_setBuffer(mjFB_OFFSCREEN, &context_);
  mjr_render({0, 0, width, height}, &scene_, &context_);
}

void Stage::show(const mjrRect& where) {
  mjr_blitBuffer({0, 0, where.width, where.height}, where, 1, 0, &context_);
  mjr_setBuffer(mjFB_WINDOW, &context_);
  light_background(where);
}

void Stage::keep(int width, int height) { light_background({0, 0, width, height}); }

void Stage::read(unsigned char* pixels, int width, int height) {
  mjr_readPixels(pixels, nullptr, {0, 0, width, height}, &context_);
}

}  // namespace drivetwin::viewer
