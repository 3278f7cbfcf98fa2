#include <implot.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "drivetwin/viewer/panels.hpp"
#include "drivetwin/viewer/widgets.hpp"

namespace drivetwin::viewer {
namespace {

/// Side by side, the last pull on each arm; else the last few on the one.
std::vector<const Pull*> pulls_to_show(const LiveRun& live) {
  std::vector<const Pull*> pulls;
  for (int arm = 0; arm < live.arm_count(); ++arm) {
    for (const Pull& pull : live.arm(arm).pulls()) {
      if (live.arm_count() == 1 || &pull == &live.arm(arm).pulls().back()) {
        pulls.push_back(&pull);
      }
    }
  }
  return pulls;
}

void plot_pull(const Pull& pull) {
  Curve curve = pull.curve();
  if (curve.x.empty()) return;
  for (double& deflection : curve.x) deflection *= 1000;
  const ImVec4 tint = to_float(controller_colour(pull.controller()));
  if (const std::optional<double> demanded = pull.demanded_stiffness()) {
    const double force = std::ranges::max(curve.y, {}, [](double y) { return std::abs(y); });
    const std::array x{0.0, 1000 * force / *demanded};
    const std::array y{0.0, force};
    ImPlot::SetNextLineStyle({tint.x, tint.y, tint.z, 0.35F}, em(0.07F));
    ImPlot::PlotLine("##demanded", x.data(), y.data(), 2, ImPlotItemFlags_NoFit);
  }
  ImPlot::SetNextLineStyle(tint);
  ImPlot::PlotLine("##pull", curve.x.data(), curve.y.data(), static_cast<int>(curve.x.size()));
  ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, em(0.22F), tint, 0, tint);
  ImPlot::PlotScatter("##now", &curve.x.back(), &curve.y.back(), 1);
}

void stiffness_row(const std::array<std::string, 3>& cells, ImU32 first, ImU32 others) {
  text(cells[0], first);
  ImGui::SameLine(em(7));
  text(cells[1], others);
  ImGui::SameLine(em(13.4F));
  text(cells[2], others);
}

std::string stiffness_text(std::optional<double> stiffness) {
  return stiffness ? quantity(*stiffness, "N/m") : "\u2013";
}

}  // namespace

void pull_plot(const LiveRun& live) {
  const std::vector<const Pull*> pulls = pulls_to_show(live);
  heading("Force against deflection");
  tooltip(
      "Friction and damping open the curve into a loop. The faint line is the demanded spring. "
      "Stiffness is measured only on a drag along one line.");
  if (ImPlot::BeginPlot("##pulls", {-1, em(13.5F)},
                        ImPlotFlags_CanvasOnly | ImPlotFlags_NoInputs)) {
    const ImPlotAxisFlags fit = pulls.empty() ? 0 : ImPlotAxisFlags_AutoFit;
    ImPlot::SetupAxes("mm along the force", "force, N", fit, fit);
    if (pulls.empty()) ImPlot::SetupAxesLimits(0, 95, 0, live.hand_limit, ImPlotCond_Always);
    for (const Pull* pull : pulls) {
      ImGui::PushID(pull);
      plot_pull(*pull);
      ImGui::PopID();
    }
    ImPlot::EndPlot();
  }
  const float table_end = ImGui::GetCursorPosY() + 4 * ImGui::GetTextLineHeightWithSpacing();
  if (pulls.empty()) {
    paragraph("Drag the arm. Then switch between Soft and Precise, and drag it again.",
              colour::kDim);
  } else {
    stiffness_row({"Stiffness", "measured", "demanded"}, colour::kDim, colour::kDim);
  }
  for (const Pull* pull : pulls) {
    stiffness_row({controller_label(pull->controller()), stiffness_text(pull->fitted_stiffness()),
                   stiffness_text(pull->demanded_stiffness())},
                  controller_colour(pull->controller()), colour::kText);
  }
  ImGui::SetCursorPosY(table_end);  // so that the buttons below never move
}

}  // namespace drivetwin::viewer
