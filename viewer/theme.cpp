#include "drivetwin/viewer/theme.hpp"

#include <fmt/format.h>
#include <fontconfig/fontconfig.h>
#include <imgui_impl_opengl3.h>
#include <implot.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <initializer_list>
#include <memory>

#include "drivetwin/core/status.hpp"

namespace drivetwin::viewer {
namespace {

/// Without any font on the system, Dear ImGui's own stays.
void load_font() {
  using Pattern = std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)>;
  const char* families = "Ubuntu,Roboto,Noto Sans,Liberation Sans,sans\\-serif:fontformat=TrueType";
  const Pattern wanted(FcNameParse(reinterpret_cast<const FcChar8*>(families)), FcPatternDestroy);
  FcConfigSubstitute(nullptr, wanted.get(), FcMatchPattern);
  FcDefaultSubstitute(wanted.get());
  FcResult result{};
  const Pattern match(FcFontMatch(nullptr, wanted.get(), &result), FcPatternDestroy);
  FcChar8* file = nullptr;
  if (match && FcPatternGetString(match.get(), FC_FILE, 0, &file) == FcResultMatch) {
    ImGui::GetIO().Fonts->AddFontFromFileTTF(reinterpret_cast<const char*>(file));
  }
}

void set_colours(ImGuiStyle& style) {
  const auto paint = [&](ImU32 value, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = to_float(value);
  };
  paint(colour::kText, {ImGuiCol_Text});
  paint(colour::kDim, {ImGuiCol_TextDisabled});
  paint(colour::kPanel, {ImGuiCol_WindowBg, ImGuiCol_PopupBg});
  paint(colour::kControl, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_Separator});
  paint(colour::kHover,
        {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
         ImGuiCol_HeaderHovered, ImGuiCol_HeaderActive, ImGuiCol_Border, ImGuiCol_ScrollbarGrab});
  paint(colour::kAccent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive});
  paint(faded(colour::kAccent, 0.55F),
        {ImGuiCol_SliderGrab, ImGuiCol_ButtonActive, ImGuiCol_PlotHistogram});
  paint(0, {ImGuiCol_ScrollbarBg});
}

void set_style(float scale) {
  ImGuiStyle& style = ImGui::GetStyle();
  style = ImGuiStyle();
  set_colours(style);
  style.WindowPadding = {14, 10};
  style.FramePadding = {9, 5};
  style.ItemSpacing = {6, 6};
  style.WindowBorderSize = 0;
  style.FrameRounding = style.GrabRounding = style.PopupRounding = 5;
  style.ScrollbarSize = style.GrabMinSize = 10;
  style.IndentSpacing = 10;
  style.ScaleAllSizes(scale);
  style.FontSizeBase = 15;
  style.FontScaleDpi = scale;

  ImPlotStyle& plots = ImPlot::GetStyle();
  plots.LineWeight = 2 * scale;  // a thinner curve breaks up
  plots.PlotPadding = {2 * scale, 4 * scale};
  plots.PlotBorderSize = plots.MinorAlpha = 0;
  plots.MajorTickLen = plots.MinorTickLen = plots.PlotMinSize = {0, 0};
  plots.LegendPadding = plots.LegendInnerPadding = {2 * scale, 2 * scale};
  plots.LegendSpacing = {8 * scale, 0};
  plots.FitPadding = {0.1F, 0.15F};
  for (const ImPlotCol part : {ImPlotCol_FrameBg, ImPlotCol_PlotBg, ImPlotCol_LegendBorder}) {
    plots.Colors[part] = {};
  }
  plots.Colors[ImPlotCol_AxisText] = to_float(colour::kDim);
  plots.Colors[ImPlotCol_AxisGrid] = to_float(colour::kHover);
}

}  // namespace

ImU32 faded(ImU32 base, float opacity) {
  return (base & ~IM_COL32_A_MASK) | static_cast<ImU32>(255 * opacity) << IM_COL32_A_SHIFT;
}

ImU32 controller_colour(const std::string& choice) {
  if (choice == "soft") return colour::kSoft;
  if (choice == "precise") return colour::kAccent;
  if (choice == "adaptive") return colour::kAdaptive;
  if (choice == "pid") return IM_COL32(245, 150, 200, 255);
  if (choice == "impedance") return IM_COL32(130, 215, 240, 255);
  if (choice == "admittance") return IM_COL32(175, 220, 120, 255);
  if (choice == "cartesian") return IM_COL32(245, 175, 150, 255);
  return colour::kText;
}

std::string controller_label(const std::string& choice) {
  if (choice == "pid") return "PID";
  std::string label = choice;
  std::ranges::replace(label, '_', ' ');
  label.front() = static_cast<char>(std::toupper(label.front()));
  return label;
}

std::string status_label(std::uint32_t status) {
  std::string label;
  for (std::size_t i = 0; i < kStatusNames.size(); ++i) {
    if ((status & bit(static_cast<Status>(i))) == 0) continue;
    label += fmt::format("{}{}", label.empty() ? "" : ", ", kStatusNames.at(i));
  }
  std::ranges::replace(label, '_', ' ');
  return label;
}

std::string quantity(double value, std::string_view unit) {
  const bool thousands = std::abs(value) >= 999.5 && unit != "mm";
  if (thousands) value /= 1000;
  const double size = std::abs(value);
  const int decimals = size >= 9.95 ? 0 : size >= 0.995 ? 1 : 2;
  return fmt::format("{:.{}f} {}{}", value, decimals, thousands ? "k" : "", unit);
}

Gui::Gui() : outer_gui_(ImGui::GetCurrentContext()), outer_plots_(ImPlot::GetCurrentContext()) {
  ImGui::SetCurrentContext(ImGui::CreateContext());
  ImPlot::SetCurrentContext(ImPlot::CreateContext());
  ImGui::GetIO().IniFilename = nullptr;
  load_font();
  const std::array traces{colour::kAccent,   colour::kPush,  colour::kSoft,
                          colour::kEstimate, colour::kAlarm, colour::kAdaptive};
  ImPlot::GetStyle().Colormap = ImPlot::AddColormap("drivetwin", traces.data(), traces.size());
  ImGui_ImplOpenGL3_Init("#version 120");
}

Gui::~Gui() {
  ImGui_ImplOpenGL3_Shutdown();
  ImPlot::DestroyContext();
  ImGui::DestroyContext();
  ImGui::SetCurrentContext(outer_gui_);
  ImPlot::SetCurrentContext(outer_plots_);
}

void Gui::begin_frame(float scale) {
  if (scale != scale_) set_style(scale_ = scale);
  ImGui_ImplOpenGL3_NewFrame();
  ImGui::NewFrame();
}

void Gui::end_frame() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

}  // namespace drivetwin::viewer
