#include "drivetwin/viewer/panels.hpp"
#include "drivetwin/viewer/widgets.hpp"

namespace drivetwin::viewer {
namespace {

bool fold(const char* title, bool open = false) {
  ImGui::Separator();
  ImGui::PushStyleColor(ImGuiCol_Header, 0);
  const bool shown = ImGui::CollapsingHeader(title, open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
  ImGui::PopStyleColor();
  return shown;
}

void disturbances(Desk& desk) {
  LiveRun& live = *desk.live;
  const float width = share_of_line(live.has_ball() ? 3 : 2);
  if (command(
          "Tap", ImGuiKey_T,
          fmt::format("{:g} N on the tip for {:g} ms", live.tap_force, 1000 * LiveRun::kTapTime),
          width)) {
    desk.later([&live] { live.tap(); });
  }
  ImGui::SameLine();
  if (command(fmt::format("Hang {:g} kg", live.weight), ImGuiKey_W,
              "A weight on the tip, of which the controller is not told", width,
              live.arm(0).weight > 0)) {
    desk.later([&live] { live.toggle_weight(); });
  }
  if (live.has_ball()) {
    ImGui::SameLine();
    if (command("Throw ball", ImGuiKey_B, "Throw the ball at the arm", width)) {
      desk.later([&live] { live.throw_ball(); });
    }
  }
}

void comparison(Desk& desk) {
  const bool two = desk.live->arm_count() == 2;
  if (command("Side by side", ImGuiKey_D, "A second arm, which gets the same forces",
              share_of_line(two ? 3 : 1), two)) {
    desk.arm = 0;
    desk.later([&desk, two] { desk.live->set_side_by_side(!two); });
  }
  if (!two) return;
  for (const int arm : {0, 1}) {
    ImGui::SameLine();
    if (ImGui::RadioButton(arm == 0 ? "Left" : "Right", desk.arm == arm)) desk.arm = arm;
    tooltip("The arm whose gains, drives and scopes are shown, and which is saved");
  }
}

void safety_buttons(Desk& desk) {
  const float width = share_of_line(2);
  ImGui::PushStyleColor(ImGuiCol_Text, colour::kAlarm);
  const bool stop = ImGui::Button("Emergency stop", {width, 0});
  ImGui::PopStyleColor();
  tooltip("Stop all drives  (X)");
  if (stop) desk.edit({{"emergency_stop", true}});
  ImGui::SameLine();
  if (ImGui::Button("Clear faults", {width, 0})) desk.edit({{"clear_faults", true}});
  tooltip("Let the drives run again  (C)");
}

void effects_and_faults(Desk& desk) {
  effect_switches(desk);
  for (const std::string& joint : desk.show->simulation(0).robot().joint_names) {
    if (!ImGui::TreeNodeEx(("Faults of " + joint).c_str(), ImGuiTreeNodeFlags_SpanAvailWidth))
      continue;
    parameter_tree(desk, "drive." + joint + ".fault.");
    ImGui::TreePop();
  }
}

void amount(const char* name, double& value, const char* format, Range range) {
  ImGui::SetNextItemWidth(em(8));
  ImGui::DragScalar(name, ImGuiDataType_Double, &value, static_cast<float>(0.01 * value),
                    &range.min, &range.max, format, ImGuiSliderFlags_AlwaysClamp);
}

void view_settings(Desk& desk) {
  ImGui::Checkbox("Target", &desk.layers.target);
  ImGui::SameLine(em(10));
  ImGui::Checkbox("Stiffness ellipse", &desk.layers.ellipse);
  ImGui::Checkbox("Contact forces", &desk.layers.contacts);
  ImGui::SameLine(em(10));
  ImGui::Checkbox("Estimated push", &desk.layers.estimate);
  int quality = static_cast<int>(desk.quality);
  ImGui::SetNextItemWidth(em(8));
  desk.quality_chosen |= ImGui::Combo("Picture", &quality, "Plain\0Smooth\0Shadows\0");
  desk.quality = static_cast<Quality>(quality);
  if (desk.live != nullptr) {
    amount("Strongest drag", desk.live->hand_limit, "%.4g N", {0.01, 1e4});
    amount("Tap", desk.live->tap_force, "%.4g N", {0.01, 1e4});
    amount("Weight", desk.live->weight, "%.3g kg", {0.001, 500});
  }
  paragraph(
      "Drag the background to orbit, and with the right button to pan. Scroll to zoom. Home "
      "resets the view. Drop a scenario, model or log on the window to open it.",
      colour::kDim);
  if (desk.live == nullptr) return;
  for (const std::string& note : desk.live->arm(0).experiment().notes())
    paragraph(note, colour::kDim);
}

void live_controls(Desk& desk) {
  pull_plot(*desk.live);
  disturbances(desk);
  comparison(desk);
  if (pressed(ImGuiKey_X)) desk.edit({{"emergency_stop", true}});
  if (pressed(ImGuiKey_C)) desk.edit({{"clear_faults", true}});
  ImGui::Dummy({0, em(0.4F)});
  const auto section = [](const char* title, const auto& content) {
    if (!fold(title)) return;
    ImGui::PushID(title);
    content();
    ImGui::PopID();
  };
  section("Controller gains", [&] { parameter_tree(desk, "controller."); });
  section("Drives", [&] {
    drive_gauges(desk);
    safety_buttons(desk);
  });
  section("Effects and faults", [&] { effects_and_faults(desk); });
  section("All parameters", [&] { parameter_search(desk); });
  section("View and mouse", [&] { view_settings(desk); });
}

}  // namespace

void sidebar(Desk& desk, const Viewport& place) {
  begin_panel("sidebar", place);
  if (desk.live != nullptr) {
    live_controls(desk);
  } else {
    heading("Replay");
    paragraph(desk.show->title, colour::kDim);
    if (fold("Drives", true)) drive_gauges(desk);
    if (fold("View and mouse")) view_settings(desk);
  }
  ImGui::End();
}

}  // namespace drivetwin::viewer
