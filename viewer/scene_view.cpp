#include "drivetwin/viewer/scene_view.hpp"

#include <cmath>

#include "drivetwin/viewer/overlay.hpp"
#include "drivetwin/viewer/panels.hpp"

namespace drivetwin::viewer {
namespace {

Pixel cursor() { return to_pixel(ImGui::GetMousePos()); }

/// Never while it is over a panel, or while a drag that began on one lasts.
bool cursor_is_in(const Viewport& view) {
  return !ImGui::GetIO().WantCaptureMouse && (cursor().array() >= view.corner.array()).all() &&
         (cursor().array() < (view.corner + view.size).array()).all();
}

mjrRect to_framebuffer(const Viewport& view) {
  const ImGuiIO& io = ImGui::GetIO();
  const auto pixels = [&](double length) {
    return static_cast<int>(std::lround(length * io.DisplayFramebufferScale.x));
  };
  return {pixels(view.corner.x()), pixels(io.DisplaySize.y - view.corner.y() - view.size.y()),
          pixels(view.size.x()), pixels(view.size.y())};
}

}  // namespace

void SceneView::draw(Desk& desk, const Viewport& place) {
  views_ = {place};
  if (desk.show->arm_count() == 2) {
    const Pixel half(std::floor(place.size.x() / 2), place.size.y());
    views_ = {{place.corner, half},
              {place.corner + Pixel(half.x(), 0), place.size - Pixel(half.x(), 0)}};
    ImGui::GetBackgroundDrawList()->AddLine(
        to_screen(views_[1].corner), to_screen(place.corner + half), colour::kPanel, em(0.2F));
  }
  stage_.quality = desk.quality;
  follow_mouse(desk);
  for (int arm = 0; arm < desk.show->arm_count(); ++arm) draw_arm(desk, arm);
  move_camera(place);
}

void SceneView::draw_arm(Desk& desk, int arm) {
  const Frame frame = desk.show->frame(arm);
  const Lens lens = stage_.lens(views_[arm]);
  const std::optional<Pick> hovered = under_cursor(desk, frame, lens);
  if (hovered || dragged_view_) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  if (hovered && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
    dragged_view_ = arm;
    grab_offset_ = lens.pixel(hovered->point) - cursor();
    touched_ = true;
    desk.later([&desk, pick = *hovered] { desk.live->grab(pick); });
  }
  const mjrRect pixels = to_framebuffer(views_[arm]);
  stage_.render(frame, lens, pixels.width, pixels.height, desk.layers.target);
  stage_.show(pixels);

  const TargetHandle handle = target_handle(frame, lens);
  Figure& figure = stage_.figure();
  Overlay overlay(lens, figure, frame);
  if (desk.live != nullptr) {
    overlay.keep_clear(controller_picker(desk, arm, frame.controller, views_[arm]));
    if (desk.layers.target && !frame.grip) {
      overlay.target(lens.pixel(handle.point), handle.knob,
                     hovered && hovered->kind == Pick::Kind::target);
    }
    if (!touched_ && arm == 0) overlay.invitation(figure.handhold());
  }
  if (desk.layers.ellipse) overlay.ellipse();
  overlay.pushes();
  if (desk.layers.contacts) overlay.contacts();
  if (desk.layers.estimate) overlay.estimate();
  if (hovered && hovered->kind == Pick::Kind::surface) {
    const Surface& surface = frame.surfaces[hovered->surface];
    overlay.label(
        cursor(), {-1, -1},
        fmt::format("{}, {}. Drag to move it", surface.name, quantity(surface.stiffness, "N/m")),
        colour::kText);
  }
}

SceneView::TargetHandle SceneView::target_handle(const Frame& frame, const Lens& lens) {
  Figure& figure = stage_.figure();
  figure.pose(frame, frame.target);
  const Vector3 point = figure.position(figure.tip());
  return {point, lens.pixel(point) + Pixel(em(2.2F), em(-2.6F))};
}

std::optional<Pick> SceneView::under_cursor(const Desk& desk, const Frame& frame,
                                            const Lens& lens) {
  if (desk.live == nullptr || dragged_view_ || moving_camera_ || !cursor_is_in(lens.viewport())) {
    return std::nullopt;
  }
  const TargetHandle handle = target_handle(frame, lens);
  Figure& figure = stage_.figure();
  figure.pose(frame.pose);
  const Ray ray = lens.ray(cursor());
  std::optional<Pick> pick = figure.pick(ray, frame);
  if (desk.layers.target && (cursor() - handle.knob).norm() < em(0.9F)) {
    pick.emplace().kind = Pick::Kind::target;
    pick->point = handle.point;
  }
  if (!pick) return std::nullopt;
  // A robot that moves in a plane is dragged in that plane, unless it is seen from the edge.
  const std::optional<Vector3> plane = figure.plane_normal();
  const bool in_plane = plane && std::abs(plane->dot(ray.direction)) > 0.3;
  pick->drag_normal = in_plane ? *plane : ray.direction;
  return pick;
}

void SceneView::follow_mouse(Desk& desk) {
  if (!dragged_view_) return;
  if (std::cmp_less(*dragged_view_, views_.size()) && ImGui::IsMousePosValid()) {
    desk.live->drag(stage_.lens(views_[*dragged_view_]).ray(cursor() + grab_offset_));
  }
  if (ImGui::IsMouseDown(ImGuiMouseButton_Left)) return;
  dragged_view_.reset();
  desk.later([&desk] { desk.live->release(); });
}

void SceneView::move_camera(const Viewport& place) {
  const ImGuiIO& io = ImGui::GetIO();
  const auto move = [&](mjtMouse action, double right, double down) {
    mjv_moveCamera(&stage_.figure().model(), action, right, down, &stage_.camera);
  };
  if (pressed(ImGuiKey_Home)) stage_.reset_camera();
  if (cursor_is_in(place) && io.MouseWheel != 0) move(mjMOUSE_ZOOM, 0, 0.05 * io.MouseWheel);

  moving_camera_ = moving_camera_ && ImGui::IsAnyMouseDown();
  if (moving_camera_) {
    mjtMouse action = mjMOUSE_ZOOM;
    if (ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
      action = io.KeyShift ? mjMOUSE_ROTATE_H : mjMOUSE_ROTATE_V;
    } else if (ImGui::IsMouseDown(ImGuiMouseButton_Right)) {
      action = io.KeyShift ? mjMOUSE_MOVE_H : mjMOUSE_MOVE_V;
    }
    move(action, io.MouseDelta.x / place.size.y(), io.MouseDelta.y / place.size.y());
  }
  for (const ImGuiMouseButton button :
       {ImGuiMouseButton_Left, ImGuiMouseButton_Right, ImGuiMouseButton_Middle}) {
    if (ImGui::IsMouseClicked(button) && cursor_is_in(place) && !dragged_view_)
      moving_camera_ = true;
  }
}

}  // namespace drivetwin::viewer
