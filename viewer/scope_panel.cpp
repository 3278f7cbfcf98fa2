#include "drivetwin/viewer/scope_panel.hpp"

#include <implot.h>

#include <algorithm>

#include "drivetwin/viewer/widgets.hpp"

namespace drivetwin::viewer {
namespace {

std::vector<ScopePanel::Signal> favourites() {
  return {{"Push and its estimate", {"push_torque", "disturbance_estimate"}},
          {"Phase currents", {"current_a", "current_b", "current_c"}},
          {"Position and target", {"link_position", "target_position"}},
          {"Current and its demand", {"current_q", "current_q_ref"}}};
}

const Channel& channel_named(std::string_view name) { return all_channels()[channel_index(name)]; }

void trace(const Recording& rows, int column, Range window, const std::string& label) {
  const auto bins = static_cast<std::size_t>(std::max(ImPlot::GetPlotSize().x / 2, 1.0F));
  const Curve curve = envelope(rows, column, window, bins);
  if (label == "push_torque") ImPlot::SetNextLineStyle(to_float(colour::kPush));
  if (label == "disturbance_estimate") ImPlot::SetNextLineStyle(to_float(colour::kEstimate));
  ImPlot::PlotLine(label.c_str(), curve.x.data(), curve.y.data(), static_cast<int>(curve.x.size()));
}

}  // namespace

ScopePanel::ScopePanel(const Show& show) {
  const bool detailed = !show.recording(0).columns_of("current_a").empty();  // a log may not be
  signals_ = {favourites()[detailed ? 0 : 2], favourites()[detailed ? 1 : 3]};
}

void ScopePanel::draw(Desk& desk, const Viewport& place) {
  static const Recording kNoDetail;
  const Recording& detail =
      desk.live != nullptr ? desk.live->arm(desk.arm).history().detail() : kNoDetail;
  scope_.update(desk.show->recording(desk.arm), detail, desk.show->time());
  if (joint_.empty()) joint_ = desk.show->simulation(0).robot().joint_names.front();

  begin_panel("scopes", place, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  controls(desk);
  const ImVec2 size(share_of_line(2), 0);
  for (Signal& signal : signals_) {
    if (&signal != signals_.data()) ImGui::SameLine();
    ImGui::PushID(&signal);
    ImGui::BeginChild("plot", size, 0,
                      ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoBackground);
    signal_menu(signal);
    plot(desk, signal);
    ImGui::EndChild();
    ImGui::PopID();
  }
  ImGui::End();
}

void ScopePanel::controls(const Desk& desk) {
  ImGui::SetNextItemWidth(em(10));
  if (ImGui::BeginCombo("##joint", joint_.c_str())) {
    for (const std::string& joint : desk.show->simulation(0).robot().joint_names) {
      if (ImGui::Selectable(joint.c_str(), joint == joint_)) joint_ = joint;
    }
    ImGui::EndCombo();
  }
  ImGui::SameLine();
  if (command("Hold", ImGuiKey_H, "Freeze the plots while the arm goes on", 0, scope_.is_held())) {
    scope_.is_held() ? scope_.run() : scope_.hold();
  }
  ImGui::SameLine();
  if (command("Trigger on contact", ImGuiKey_G, "Hold when the arm next touches something", 0,
              scope_.is_armed())) {
    scope_.is_armed() ? scope_.run() : scope_.arm_trigger();
  }
  const Recording& rows = scope_.source();
  if (rows.size() < 2) return;
  ImGui::SameLine(0, em(1));
  text(fmt::format("Time in s, sampled at {}. Scroll to zoom; drag when held.",
                   quantity(1 / (rows.time(1) - rows.time(0)), "Hz")),
       colour::kDim);
}

void ScopePanel::signal_menu(Signal& signal) {
  ImGui::SetNextItemWidth(em(13));
  if (!ImGui::BeginCombo("##signal", signal.title.c_str(), ImGuiComboFlags_HeightLarge)) return;
  const auto offer = [&](const Signal& option) {
    if (scope_.source().columns_of(option.channels.front()).empty()) return;
    if (ImGui::Selectable(option.title.c_str(), option.title == signal.title)) signal = option;
    tooltip(channel_named(option.channels.front()).description);
  };
  std::ranges::for_each(favourites(), offer);
  ImGui::Separator();
  for (const Channel& channel : all_channels().subspan(1)) {
    offer({std::string(channel.name), {std::string(channel.name)}});
  }
  ImGui::EndCombo();
}

void ScopePanel::plot(const Desk& desk, const Signal& signal) {
  if (!ImPlot::BeginPlot(("##" + signal.title).c_str(), {-1, -1}, ImPlotFlags_NoMenus)) return;
  const std::string unit(channel_named(signal.channels.front()).unit);
  ImPlot::SetupAxes(nullptr, unit.c_str(), 0, ImPlotAxisFlags_AutoFit | ImPlotAxisFlags_RangeFit);
  ImPlot::SetupAxisFormat(ImAxis_X1, "%.9g");
  ImPlot::SetupAxisLinks(ImAxis_X1, &scope_.window.min, &scope_.window.max);
  ImPlot::SetupAxisZoomConstraints(ImAxis_X1, 10 * kTickPeriod, 1e6);
  ImPlot::SetupLegend(ImPlotLocation_North,
                      ImPlotLegendFlags_Horizontal | ImPlotLegendFlags_Outside);
  const Recording& rows = scope_.source();
  for (const std::string& channel : signal.channels) {
    const bool by_joint = channel_named(channel).shape == Channel::Shape::joints;
    for (const int column : rows.columns_of(channel)) {
      const std::string& name = rows.names()[column];
      if (!by_joint || name == fmt::format("{}.{}", channel, joint_)) {
        trace(rows, column, scope_.window, by_joint ? channel : name);
      }
    }
  }
  if (scope_.trigger_time() || desk.show->paused) {
    const double mark = scope_.trigger_time().value_or(desk.show->time());
    ImPlot::SetNextLineStyle(to_float(faded(colour::kText, 0.4F)), 1);
    ImPlot::PlotInfLines("##mark", &mark, 1, ImPlotItemFlags_NoFit);
  }
  ImPlot::EndPlot();
}

}  // namespace drivetwin::viewer
