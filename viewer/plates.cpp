// What floats over the scene.

#include <algorithm>
#include <utility>

#include "drivetwin/viewer/choices.hpp"
#include "drivetwin/viewer/panels.hpp"
#include "drivetwin/viewer/widgets.hpp"

namespace drivetwin::viewer {
namespace {

std::string describe(const std::string& choice) {
  if (choice == "soft") return "A soft spring: gives way to a hand";
  if (choice == "precise") return "A stiff spring: holds its place";
  if (choice == "adaptive") return "Soft at rest, and stiffer the further it is pushed";
  if (choice == kOwnController) return "The controller that the viewer was opened with";
  return fmt::format("The controller '{}'", choice);
}

void choice_button(Desk& desk, int arm, const std::string& choice, bool lit, int number,
                   ImVec2 size) {
  const bool clicked = lit_button(controller_label(choice), lit, controller_colour(choice), size);
  const bool has_key = number <= 9;
  tooltip(describe(choice) +
          (has_key ? fmt::format("  ({}{})", arm == 0 ? "" : "Shift+", number) : ""));
  const ImGuiKeyChord key = (ImGuiKey_0 + number) | (arm == 0 ? 0 : ImGuiMod_Shift);
  if (!clicked && !(has_key && pressed(key))) return;
  desk.arm = arm;
  desk.later([&desk, arm, choice] { desk.live->choose_controller(arm, choice); });
}

void notice_plate(const char* name, const Pixel& where, const std::string& words, ImU32 tint) {
  begin_plate(name, where, {0.5F, 1}, ImGuiWindowFlags_NoInputs);
  ImGui::PushTextWrapPos(em(34));
  text(words, tint);
  ImGui::PopTextWrapPos();
  ImGui::End();
}

std::uint32_t present_status(const Desk& desk) {
  std::uint32_t all = 0;
  for (int arm = 0; desk.live != nullptr && arm < desk.show->arm_count(); ++arm) {
    for (const double status : desk.show->simulation(arm).read("status")) {
      all |= static_cast<std::uint32_t>(status);
    }
  }
  return all & ~bit(Status::voltage_limit);  // which comes and goes too fast to read
}

/// A Python error goes on with its whole stack, which from a notebook would hide the scene.
std::string first_lines(const std::string& message) {
  constexpr int kLines = 4;
  std::size_t end = 0;
  for (int line = 0; line < kLines && end != std::string::npos; ++line) {
    end = message.find('\n', end + 1);
  }
  return message.substr(0, end);
}

}  // namespace

Viewport controller_picker(Desk& desk, int arm, const std::string& chosen, const Viewport& scene) {
  std::vector<std::string> choices = controller_choices();
  if (desk.live->arm(arm).has_own_controller()) choices.emplace_back(kOwnController);
  begin_plate(arm == 0 ? "first" : "second", scene.corner + Pixel(scene.size.x() / 2, em(0.8F)),
              {0.5F, 0});
  const auto others = static_cast<float>(choices.size() - kModeCount);
  const float width = em(1.7F * others);  // of a mode's button, so that the names below them fit
  const float room = static_cast<float>(scene.size.x()) - em(3);
  const float fit = std::min(1.0F, room / (kModeCount * width));
  const float base = fit * ImGui::GetStyle().FontSizeBase;
  const ImVec2 large(fit * width, fit * em(2.3F));
  const float gap = ImGui::GetStyle().ItemSpacing.x;
  const ImVec2 small((kModeCount * (large.x + gap)) / others - gap, fit * em(1.45F));
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
  for (int i = 0; std::cmp_less(i, choices.size()); ++i) {
    const bool mode = i < kModeCount;
    if (i != 0 && i != kModeCount) ImGui::SameLine();
    ImGui::PushFont(nullptr, base * (mode ? 1.2F : 0.9F));
    ImGui::PushStyleColor(ImGuiCol_Text, mode ? colour::kText : colour::kDim);
    ImGui::PushStyleColor(ImGuiCol_Button, mode ? colour::kControl : 0);
    choice_button(desk, arm, choices[i], choices[i] == chosen, i + 1, mode ? large : small);
    ImGui::PopStyleColor(2);
    ImGui::PopFont();
  }
  ImGui::PopStyleVar();
  Viewport plate{to_pixel(ImGui::GetWindowPos()), to_pixel(ImGui::GetWindowSize())};
  ImGui::End();
  if (const std::optional<std::string> next = desk.live->suggestion()) {
    plate.size.y() += em(2.4F);
    notice_plate("suggestion", plate.corner + Pixel(plate.size.x() / 2, plate.size.y()),
                 fmt::format("Now choose {}, and drag again", controller_label(*next)),
                 colour::kPush);
  }
  return plate;
}

void notices(Desk& desk, const Viewport& scene) {
  constexpr double kNoticeTime = 6;  // s
  const Pixel foot = scene.corner + Pixel(scene.size.x() / 2, scene.size.y() - em(0.8F));
  const std::uint32_t status = present_status(desk);
  if (!desk.error.empty()) {
    notice_plate("error", foot, "Paused: " + first_lines(desk.error), colour::kAlarm);
  } else if (!desk.notice.empty() && desk.notice_age < kNoticeTime) {
    notice_plate("notice", foot, desk.notice, colour::kText);
  } else if (const std::uint32_t faults = status & kFaults; faults != 0) {
    notice_plate("fault", foot,
                 fmt::format("Drive fault: {}. Press C to clear it.", status_label(faults)),
                 colour::kAlarm);
  } else if (status != 0) {
    notice_plate("limit", foot, "Drive: " + status_label(status), colour::kPush);
  }
}

}  // namespace drivetwin::viewer
