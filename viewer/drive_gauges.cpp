#include <algorithm>
#include <cmath>

#include "drivetwin/viewer/panels.hpp"
#include "drivetwin/viewer/widgets.hpp"

namespace drivetwin::viewer {
namespace {

void gauge(const char* name, const std::string& reading, double used) {
  text(name, colour::kDim);
  ImGui::SameLine(em(9.4F));
  text(reading);
  ImGui::SameLine(em(14.2F));
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() + em(0.35F));
  ImGui::PushStyleColor(ImGuiCol_PlotHistogram, used > 0.9 ? colour::kAlarm : colour::kAccent);
  ImGui::ProgressBar(static_cast<float>(std::clamp(used, 0.0, 1.0)), {-1, em(0.4F)}, "");
  ImGui::PopStyleColor();
}

void status_line(const std::string& joint, std::uint32_t status) {
  std::string active;
  ImU32 tint = status == 0 ? colour::kSoft : colour::kPush;
  for (std::size_t i = 0; i < kStatusNames.size(); ++i) {
    if ((status & bit(static_cast<Status>(i))) == 0) continue;
    active += fmt::format("{}{}", active.empty() ? "" : ", ", kStatusNames.at(i));
    if (is_fault(static_cast<Status>(i))) tint = colour::kAlarm;
  }
  std::ranges::replace(active, '_', ' ');
  text(joint);
  ImGui::SameLine(std::max(em(9.4F), ImGui::GetItemRectSize().x + em(1.5F)));
  paragraph(active.empty() ? "within limits" : active, tint);
}

void joint_gauges(const Desk& desk, const std::string& joint, const Drive& drive) {
  const auto read = [&](std::string_view channel) {
    return desk.show->recording(desk.arm).value(fmt::format("{}.{}", channel, joint),
                                                desk.show->time());
  };
  if (const std::optional<double> status = read("status")) {
    status_line(joint, static_cast<std::uint32_t>(*status));
  } else {
    text(joint);
  }
  if (const std::optional<double> q = read("current_q")) {
    const double current = std::hypot(*q, read("current_d").value_or(0));
    gauge("Current", fmt::format("{:.1f} A", current), current / drive.limits.current);
  }
  if (const std::optional<double> headroom = read("voltage_headroom")) {
    const double used = std::hypot(read("voltage_d").value_or(0), read("voltage_q").value_or(0));
    gauge("Voltage headroom", fmt::format("{:.0f} V", *headroom), used / (used + *headroom));
  }
  if (const std::optional<double> temperature = read("winding_temperature")) {
    gauge("Winding", fmt::format("{:.1f} \u00b0C", *temperature),
          *temperature / drive.protection.trip_temperature);
  }
}

}  // namespace

void drive_gauges(Desk& desk) {
  const Simulation& simulation = desk.show->simulation(desk.arm);
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, em(0.2F));
  for (int joint = 0; joint < simulation.robot().joint_count(); ++joint) {
    joint_gauges(desk, simulation.robot().joint_names[joint], simulation.setup().drives[joint]);
    ImGui::Dummy({0, em(0.3F)});
  }
  ImGui::PopStyleVar();
}

}  // namespace drivetwin::viewer
