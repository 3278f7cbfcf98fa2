#include <algorithm>
#include <cmath>

#include "drivetwin/viewer/panels.hpp"
#include "drivetwin/viewer/widgets.hpp"

namespace drivetwin::viewer {
namespace {

void gauge(const char* name, const std::string& reading, double filled, bool alarming) {
  text(name, colour::kDim);
  ImGui::SameLine(em(9.4F));
  text(reading);
  ImGui::SameLine(em(14.2F));
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() + em(0.35F));
  ImGui::PushStyleColor(ImGuiCol_PlotHistogram, alarming ? colour::kAlarm : colour::kAccent);
  ImGui::ProgressBar(static_cast<float>(std::clamp(filled, 0.0, 1.0)), {-1, em(0.4F)}, "");
  ImGui::PopStyleColor();
}

void status_line(const std::string& joint, std::uint32_t status) {
  ImU32 tint = status == 0 ? colour::kSoft : colour::kPush;
  if ((status & kFaults) != 0) tint = colour::kAlarm;
  text(joint);
  ImGui::SameLine(std::max(em(9.4F), ImGui::GetItemRectSize().x + em(1.5F)));
  paragraph(status == 0 ? "within limits" : status_label(status), tint);
}

void joint_gauges(const Desk& desk, const std::string& joint, const Drive& drive) {
  constexpr double kMargin = 0.1;  // within this part of its limit, a gauge turns red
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
    const double part = current / drive.limits.current;
    gauge("Current", fmt::format("{:.1f} A", current), part, part > 1 - kMargin);
  }
  if (const std::optional<double> headroom = read("voltage_headroom")) {
    const double used = std::hypot(read("voltage_d").value_or(0), read("voltage_q").value_or(0));
    const double part = *headroom > 0 ? *headroom / (used + *headroom) : 0;
    gauge("Voltage headroom", fmt::format("{:.0f} V", *headroom), part, part < kMargin);
  }
  if (const std::optional<double> temperature = read("winding_temperature")) {
    const double part = *temperature / drive.protection.trip_temperature;
    gauge("Winding", fmt::format("{:.1f} \u00b0C", *temperature), part, part > 1 - kMargin);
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
