#include "drivetwin/viewer/widgets.hpp"

namespace drivetwin::viewer {
namespace {

constexpr ImGuiWindowFlags kFixed = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                    ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoNav |
                                    ImGuiWindowFlags_NoFocusOnAppearing;

}  // namespace

void begin_panel(const char* name, const Viewport& place, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(to_screen(place.corner));
  ImGui::SetNextWindowSize(to_screen(place.size));
  ImGui::Begin(name, nullptr, kFixed | flags);
}

void begin_plate(const char* name, const Pixel& where, ImVec2 pivot, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(to_screen(where), ImGuiCond_Always, pivot);
  ImGui::SetNextWindowBgAlpha(0.92F);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.6F));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.55F), em(0.5F)});
  ImGui::Begin(name, nullptr, kFixed | ImGuiWindowFlags_AlwaysAutoResize | flags);
  ImGui::PopStyleVar(2);
}

void text(std::string_view words, ImU32 tint) {
  ImGui::PushStyleColor(ImGuiCol_Text, tint);
  ImGui::TextUnformatted(words.data(), words.data() + words.size());
  ImGui::PopStyleColor();
}

void paragraph(std::string_view words, ImU32 tint) {
  ImGui::PushTextWrapPos(0);
  text(words, tint);
  ImGui::PopTextWrapPos();
}

void heading(const char* words, float size) {
  ImGui::PushFont(nullptr, size * ImGui::GetStyle().FontSizeBase);
  text(words);
  ImGui::PopFont();
}

void tooltip(std::string_view words) {
  if (!ImGui::BeginItemTooltip()) return;
  ImGui::PushTextWrapPos(em(24));
  text(words);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

bool lit_button(const std::string& label, bool lit, ImU32 tint, ImVec2 size) {
  if (lit) {
    for (const ImGuiCol part : {ImGuiCol_Button, ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive}) {
      ImGui::PushStyleColor(part, tint);
    }
    ImGui::PushStyleColor(ImGuiCol_Text, colour::kPanel);
  }
  const bool clicked = ImGui::Button(label.c_str(), size);
  if (lit) ImGui::PopStyleColor(4);
  return clicked;
}

bool pressed(ImGuiKeyChord chord, bool repeat) {
  const ImGuiIO& io = ImGui::GetIO();
  return !io.WantTextInput && io.KeyMods == (chord & ImGuiMod_Mask_) &&
         ImGui::IsKeyPressed(static_cast<ImGuiKey>(chord & ~ImGuiMod_Mask_), repeat);
}

bool command(const std::string& label, ImGuiKeyChord chord, std::string_view help, float width,
             bool lit) {
  const bool clicked = lit_button(label, lit, colour::kAccent, {width, 0});
  tooltip(fmt::format("{}  ({}{})", help, (chord & ImGuiMod_Ctrl) != 0 ? "Ctrl+" : "",
                      ImGui::GetKeyName(static_cast<ImGuiKey>(chord & ~ImGuiMod_Mask_))));
  return clicked || pressed(chord);
}

float share_of_line(int count) {
  const auto items = static_cast<float>(count);
  return (ImGui::GetContentRegionAvail().x - (items - 1) * ImGui::GetStyle().ItemSpacing.x) / items;
}

}  // namespace drivetwin::viewer
