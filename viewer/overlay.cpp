#include "drivetwin/viewer/overlay.hpp"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <numbers>

#include "drivetwin/viewer/hand.hpp"
#include "drivetwin/viewer/theme.hpp"

namespace drivetwin::viewer {
namespace {

constexpr double kFaintestForce = 0.005;  // of the firm push

bool overlap(const Viewport& a, const Viewport& b) {
  return (a.corner.array() < (b.corner + b.size).array()).all() &&
         (b.corner.array() < (a.corner + a.size).array()).all();
}

}  // namespace

Overlay::Overlay(const Lens& lens, Figure& figure, const Frame& frame)
    : lens_(lens), figure_(figure), frame_(frame), list_(ImGui::GetBackgroundDrawList()) {
  figure.pose(frame.pose);
  const Viewport& view = lens.viewport();
  list_->PushClipRect(to_screen(view.corner), to_screen(view.corner + view.size));
  layers_.Split(list_, 2);
}

Overlay::~Overlay() {
  layers_.Merge(list_);
  list_->PopClipRect();
}

void Overlay::keep_clear(const Pixel& centre, double radius) {
  keep_clear({centre - Pixel::Constant(radius), Pixel::Constant(2 * radius)});
}

Viewport Overlay::free_place(const Viewport& wanted, double step) const {
  const Viewport& view = lens_.viewport();
  const double lowest = view.corner.y() + view.size.y() - wanted.size.y();
  for (const double way : {step, -step}) {
    for (Viewport box = wanted; view.corner.y() <= box.corner.y() && box.corner.y() <= lowest;
         box.corner.y() += way) {
      const auto covers = [&](const Viewport& other) { return overlap(box, other); };
      if (std::ranges::none_of(taken_, covers)) return box;
    }
  }
  return wanted;
}

void Overlay::label(const Pixel& where, const Pixel& direction, const std::string& text,
                    ImU32 tint) {
  const Pixel padding(em(0.45F), em(0.2F));
  Viewport box{.size = to_pixel(ImGui::CalcTextSize(text.c_str())) + 2 * padding};
  const Pixel away = direction.normalized();
  box.corner = where + em(0.6F) * away + (away - Pixel::Ones()).cwiseProduct(box.size) / 2;
  const Viewport& view = lens_.viewport();
  box.corner = box.corner.cwiseMax(view.corner).cwiseMin(view.corner + view.size - box.size);
  box = free_place(box, away.y() < 0 ? -2 : 2);
  box.corner = box.corner.array().round();
  keep_clear(box);
  layers_.SetCurrentChannel(list_, 1);
  list_->AddRectFilled(to_screen(box.corner), to_screen(box.corner + box.size),
                       faded(colour::kPanel, 0.85F), em(0.35F));
  list_->AddText(to_screen(box.corner + padding), tint, text.c_str());
  layers_.SetCurrentChannel(list_, 0);
}

void Overlay::arrow(const PointForce& force, ImU32 tint, float width, const std::string& text) {
  const double strength = force.force.norm() / figure_.firm_push();
  if (!(strength > kFaintestForce && std::isfinite(strength))) return;
  // In proportion up to the firm push, and from there on by its logarithm.
  const double length = strength < 1 ? strength : 1 + 0.25 * std::log(strength);
  const Pixel from = lens_.pixel(force.position);
  const Pixel to = lens_.pixel(force.position +
                               force.force.normalized() * length * kFirmStretch * figure_.reach());
  const Pixel along = (to - from).normalized();
  const double head = std::min<double>(4.2 * width, (to - from).norm());
  const Pixel neck = to - head * along;
  const Pixel side = 0.45 * head * Pixel(-along.y(), along.x());
  list_->AddLine(to_screen(from), to_screen(neck + along), tint, width);
  list_->AddTriangleFilled(to_screen(to), to_screen(neck + side), to_screen(neck - side), tint);
  list_->AddCircleFilled(to_screen(from), 1.2F * width, tint);
  if (!text.empty()) label(to, along, text, tint);
}

void Overlay::dashes(const Pixel& from, const Pixel& to, ImU32 tint) {
  const int count = static_cast<int>(std::min((to - from).norm() / em(0.6F), 500.0));
  for (int i = 0; i < count; ++i) {
    list_->AddLine(to_screen(from + (to - from) * i / count),
                   to_screen(from + (to - from) * (i + 0.5) / count), tint, em(0.1F));
  }
}

void Overlay::pushes() {
  std::optional<Vector3> held;
  if (frame_.grip) {
    held = figure_.position(frame_.grip->where);
    dashes(lens_.pixel(frame_.grip->base.value_or(*held)), lens_.pixel(frame_.grip->anchor),
           faded(colour::kPush, 0.6F));
    list_->AddCircle(to_screen(lens_.pixel(frame_.grip->anchor)), em(0.45F), colour::kPush, 0,
                     em(0.1F));
    keep_clear(lens_.pixel(frame_.grip->anchor), em(0.5F));
  }
  for (const PointForce& push : frame_.pushes) {
    std::string text = quantity(push.force.norm(), "N");
    if (frame_.grip && held && (push.position - *held).norm() < 0.01 * figure_.reach()) {
      text += "  \u00b7  " + quantity(1000 * (*held - frame_.grip->origin).norm(), "mm");
    }
    arrow(push, colour::kPush, em(0.27F), text);
  }
  if (frame_.weight > 0) {
    label(lens_.pixel(figure_.position(figure_.tip())) + Pixel(0, em(4.5F)), {0, 1},
          fmt::format("{:g} kg", frame_.weight), colour::kText);
  }
}

void Overlay::contacts() {
  double strongest = 0;
  for (const PointForce& contact : frame_.contacts) {
    strongest = std::max(strongest, contact.force.norm());
  }
  for (const PointForce& contact : frame_.contacts) {
    const bool labelled = contact.force.norm() == strongest;
    arrow(contact, colour::kAlarm, em(0.2F), labelled ? "contact " + quantity(strongest, "N") : "");
  }
}

void Overlay::estimate() {
  constexpr double kNoiseFloor = 0.1;  // of the firm push
  const bool on_link = frame_.grip && figure_.is_link(frame_.grip->where.body);
  const Attachment where = on_link ? frame_.grip->where : figure_.tip();
  const Vector3 force = figure_.force_from(frame_.report.disturbance_estimate, where);
  if (force.norm() < kNoiseFloor * figure_.firm_push()) return;
  // Beside the true push, which it would otherwise hide.
  const Vector3 point = figure_.position(where);
  const Vector3 aside = force.cross(lens_.ray(lens_.pixel(point)).direction).normalized();
  arrow({point + 0.025 * figure_.reach() * aside, force}, colour::kEstimate, em(0.14F),
        "estimate " + quantity(force.norm(), "N"));
}

void Overlay::ring(const Vector3& centre, const Vector3& first, const Vector3& second, ImU32 tint) {
  constexpr int kCorners = 64;
  std::vector<ImVec2> corners;
  for (int i = 0; i < kCorners; ++i) {
    const double angle = 2 * std::numbers::pi * i / kCorners;
    corners.push_back(
        to_screen(lens_.pixel(centre + std::cos(angle) * first + std::sin(angle) * second)));
  }
  list_->AddConvexPolyFilled(corners.data(), kCorners, faded(tint, 0.1F));
  list_->AddPolyline(corners.data(), kCorners, faded(tint, 0.85F), ImDrawFlags_Closed, em(0.1F));
}

void Overlay::ellipse() {
  const ImU32 tint = controller_colour(frame_.controller);
  const std::vector<StiffnessAxis> axes = figure_.stiffness_axes(frame_.report);
  if (axes.empty()) return;
  // Axes go with the root of the stiffness, as the forces of equal stored energy do. The size of
  // the whole is compressed, since modes differ a hundredfold.
  const double softest = axes.back().stiffness;
  const double hand = figure_.firm_push() / (kFirmStretch * figure_.reach());
  const double least =
      figure_.reach() * std::clamp(0.036 * std::pow(softest / hand, 0.27), 0.01, 0.1);
  std::vector<Vector3> radii;
  radii.reserve(axes.size());
  for (const StiffnessAxis& axis : axes) {
    const double radius =
        std::min(least * std::sqrt(axis.stiffness / softest), 0.25 * figure_.reach());
    radii.emplace_back(radius * axis.direction);
  }
  const Vector3 tip = figure_.position(figure_.tip());
  if (radii.size() == 1) ring(tip, radii[0], Vector3::Zero(), tint);
  for (std::size_t i = 0; i < radii.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) ring(tip, radii[i], radii[j], tint);
  }
  if (frame_.grip) return;
  const Vector3 edge = radii.back() * (radii.back().z() > 0 ? -1 : 1);
  label(lens_.pixel(tip + edge), lens_.pixel(tip + edge) - lens_.pixel(tip),
        quantity(softest, "N/m"), tint);
}

void Overlay::target(const Pixel& marker, const Pixel& knob, bool hovered) {
  const ImU32 tint = faded(colour::kText, hovered ? 1.0F : 0.8F);
  const Pixel along = (knob - marker).normalized() * em(0.45F);
  list_->AddCircleFilled(to_screen(marker), em(0.16F), tint);
  list_->AddLine(to_screen(marker), to_screen(knob - along), faded(tint, 0.35F), em(0.07F));
  list_->AddCircle(to_screen(knob), em(0.45F), tint, 0, em(0.1F));
  list_->AddCircleFilled(to_screen(knob), em(0.2F), tint);
  keep_clear(knob, em(0.5F));
  label(knob, {0, -1}, hovered ? "Drag to move the target" : "target",
        hovered ? colour::kText : colour::kDim);
}

void Overlay::invitation(const Vector3& point) {
  const Pixel centre = lens_.pixel(point);
  const auto pulse = static_cast<float>(std::fmod(ImGui::GetTime() / 1.6, 1.0));
  list_->AddCircleFilled(to_screen(centre), em(0.4F), colour::kPush);
  list_->AddCircle(to_screen(centre), em(0.5F + 1.4F * pulse), faded(colour::kPush, 1 - pulse), 0,
                   em(0.16F));
  keep_clear(centre, em(0.5F));
  ImGui::PushFont(nullptr, 1.2F * ImGui::GetStyle().FontSizeBase);
  label(centre - Pixel(0, em(1.2F)), {0, -1}, "Drag the arm", colour::kPush);
  ImGui::PopFont();
}

}  // namespace drivetwin::viewer
