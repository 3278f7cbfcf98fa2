#include <algorithm>
#include <array>

#include "drivetwin/viewer/panels.hpp"
#include "drivetwin/viewer/widgets.hpp"

namespace drivetwin::viewer {
namespace {

constexpr std::array kSlowdowns{1, 2, 4, 10, 100, 1000};

std::string speed_label(int slowdown) {
  return slowdown == 1 ? "Real time" : fmt::format("1/{} speed", slowdown);
}

void speed_menu(Show& show) {
  const auto* present = std::ranges::min_element(
      kSlowdowns, {}, [&](int slowdown) { return std::abs(show.speed * slowdown - 1); });
  ImGui::SetNextItemWidth(em(6.6F));
  if (ImGui::BeginCombo("##speed", speed_label(*present).c_str(), ImGuiComboFlags_NoArrowButton)) {
    for (const int slowdown : kSlowdowns) {
      if (ImGui::Selectable(speed_label(slowdown).c_str(), slowdown == *present)) {
        show.speed = 1.0 / slowdown;
      }
    }
    ImGui::EndCombo();
  }
  tooltip("Slow motion  (- and =)");
  if (pressed(ImGuiKey_Minus) && *present != kSlowdowns.back()) show.speed = 1.0 / *(present + 1);
  if (pressed(ImGuiKey_Equal) && *present != kSlowdowns.front()) show.speed = 1.0 / *(present - 1);
}

void time_line(Desk& desk, float width) {
  const Range span = desk.show->span();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::InvisibleButton("time", {std::max(width, em(3)), ImGui::GetFrameHeight()});
  tooltip("Drag to go back in time  (Left)");
  const float left = corner.x + em(0.7F);
  const float length = ImGui::GetItemRectSize().x - em(1.4F);
  const float middle = corner.y + ImGui::GetFrameHeight() / 2;
  const auto seek = [&](double moment) {
    desk.later([&desk, moment] { desk.show->seek(moment); });
  };
  if (ImGui::IsItemActive()) {
    seek(span.min + (span.max - span.min) * (ImGui::GetMousePos().x - left) / length);
  }
  if (pressed(ImGuiKey_LeftArrow, true)) seek(desk.show->time() - 0.1 * desk.show->speed);

  const double part =
      span.max > span.min ? (desk.show->time() - span.min) / (span.max - span.min) : 1;
  const ImVec2 knob(left + static_cast<float>(part) * length, middle);
  ImDrawList* list = ImGui::GetWindowDrawList();
  list->AddLine({left, middle}, {left + length, middle}, colour::kControl, em(0.25F));
  list->AddLine({left, middle}, knob, faded(colour::kAccent, 0.45F), em(0.25F));
  list->AddCircleFilled(knob, em(0.4F), colour::kAccent);
}

/// Nothing is ever overwritten.
std::filesystem::path unused_path(const Desk& desk, std::string_view extension) {
  for (int number = 1;; ++number) {
    const std::filesystem::path path =
        desk.directory / fmt::format("{}-{}{}", desk.show->title, number, extension);
    if (!exists(path) && !exists(scenario_beside(path))) return absolute(path).lexically_normal();
  }
}

void save(Desk& desk) {
  const std::filesystem::path path = unused_path(desk, ".toml");
  save_scenario(desk.live->scenario(desk.arm), path);
  const bool own = desk.live->arm(desk.arm).has_own_controller();
  desk.say(fmt::format("Saved {}{}", path.string(),
                       own ? ", without your own controller, which a file cannot hold" : ""));
}

void export_log(Desk& desk) {
  const std::filesystem::path path = unused_path(desk, ".csv");
  desk.live->export_csv(desk.arm, path);
  const Range span = desk.show->span();
  desk.say(fmt::format("Saved {:.1f} to {:.1f} s as {}", span.min, span.max, path.string()));
}

void transport(Desk& desk) {
  Show& show = *desk.show;
  if (command(show.paused ? "Play###run" : "Pause###run", ImGuiKey_Space, "Pause or play", em(4),
              show.paused)) {
    show.paused = !show.paused;
  }
  ImGui::SameLine();
  if (command("Step", ImGuiKey_RightArrow, "One control period; one tick at 1/100 speed or less") ||
      pressed(ImGuiKey_RightArrow, true)) {
    desk.later([&show] { show.step(); });
  }
  ImGui::SameLine();
  if (command("Reset", ImGuiKey_Backspace, "Back to the start")) {
    desk.later([&show] { show.reset(); });
  }
  ImGui::SameLine();
  speed_menu(show);
}

}  // namespace

void time_bar(Desk& desk, const Viewport& place) {
  const Show& show = *desk.show;
  begin_panel("time bar", place, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  transport(desk);
  ImGui::SameLine();
  const float buttons = desk.live != nullptr ? em(18.3F) : em(4.6F);
  const float clock = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - buttons - em(9);
  time_line(desk, clock - ImGui::GetCursorPosX());
  ImGui::SameLine();
  ImGui::AlignTextToFramePadding();
  text(fmt::format("{:.{}f} s", show.time(), show.speed < 0.05 ? 5 : show.paused ? 3 : 1));
  ImGui::SameLine(clock + em(5.4F));
  const bool behind = !show.paused && desk.real_time_factor < 0.9 * show.speed;
  text(fmt::format("{:.{}f}\u00d7", desk.real_time_factor, show.speed < 0.05 ? 3 : 2),
       behind ? colour::kPush : colour::kDim);
  tooltip(fmt::format("Simulated time over wall time. {:.0f} frames a second",
                      ImGui::GetIO().Framerate));
  ImGui::SameLine(clock + em(9));
  if (command("Scopes", ImGuiKey_S, "Plot any channel over time", em(4.6F), desk.scopes_open)) {
    desk.scopes_open = !desk.scopes_open;
  }
  if (desk.live != nullptr) {
    ImGui::SameLine();
    if (command("Save scenario", ImGuiMod_Ctrl | ImGuiKey_S,
                "A file that repeats all you have done", em(7))) {
      desk.later([&desk] { save(desk); });
    }
    ImGui::SameLine();
    if (command("Export CSV", ImGuiMod_Ctrl | ImGuiKey_E, "Every channel over the last minute",
                em(5.9F))) {
      desk.later([&desk] { export_log(desk); });
    }
  }
  ImGui::End();
}

}  // namespace drivetwin::viewer
