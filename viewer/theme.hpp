#pragma once

#include <imgui.h>

#include <cstdint>
#include <string>
#include <string_view>

struct ImPlotContext;

namespace drivetwin::viewer {

namespace colour {
inline constexpr ImU32 kPanel = IM_COL32(22, 26, 34, 255);
inline constexpr ImU32 kControl = IM_COL32(38, 44, 56, 255);
inline constexpr ImU32 kHover = IM_COL32(54, 62, 79, 255);
inline constexpr ImU32 kText = IM_COL32(230, 234, 241, 255);
inline constexpr ImU32 kDim = IM_COL32(146, 156, 174, 255);
inline constexpr ImU32 kAccent = IM_COL32(96, 168, 255, 255);
inline constexpr ImU32 kPush = IM_COL32(255, 176, 72, 255);
inline constexpr ImU32 kAlarm = IM_COL32(255, 107, 118, 255);
inline constexpr ImU32 kEstimate = IM_COL32(196, 160, 255, 255);
inline constexpr ImU32 kSoft = IM_COL32(84, 220, 178, 255);
inline constexpr ImU32 kAdaptive = IM_COL32(238, 212, 110, 255);
}  // namespace colour

ImU32 faded(ImU32 base, float opacity);
inline ImVec4 to_float(ImU32 packed) { return ImGui::ColorConvertU32ToFloat4(packed); }
/// Each controller has its colour, on its button, its ellipse and its curve.
ImU32 controller_colour(const std::string& choice);
std::string controller_label(const std::string& choice);
/// The limits and faults in a drive's status, in words.
std::string status_label(std::uint32_t status);

/// Lengths are in units of the font's height, so that they follow the screen's scale.
inline float em(float count) { return count * ImGui::GetFontSize(); }
/// To two or three figures, with a k before the unit from a thousand on.
std::string quantity(double value, std::string_view unit);

/// Dear ImGui and ImPlot in the product's style, drawing into the current OpenGL context.
class Gui {
 public:
  Gui();
  ~Gui();
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;

  void begin_frame(float scale);
  /// Draws all that was laid out over what the framebuffer holds.
  static void end_frame();

 private:
  ImGuiContext* outer_gui_;
  ImPlotContext* outer_plots_;
  float scale_ = 0;
};

}  // namespace drivetwin::viewer
