#pragma once

#include <string>
#include <string_view>

#include "drivetwin/viewer/camera.hpp"
#include "drivetwin/viewer/theme.hpp"

namespace drivetwin::viewer {

inline ImVec2 to_screen(const Pixel& pixel) {
  return {static_cast<float>(pixel.x()), static_cast<float>(pixel.y())};
}

inline Pixel to_pixel(ImVec2 place) { return {place.x, place.y}; }

/// Fixed parts of the window, and plates that float over the scene. Close both with ImGui::End.
void begin_panel(const char* name, const Viewport& place, ImGuiWindowFlags flags = 0);
/// `pivot` is the point of the plate that lies at `where`: (0, 0) for its top left corner.
void begin_plate(const char* name, const Pixel& where, ImVec2 pivot, ImGuiWindowFlags flags = 0);

/// Users' names may hold `%`, so text never goes in as a format.
void text(std::string_view words, ImU32 tint = colour::kText);
void paragraph(std::string_view words, ImU32 tint = colour::kText);
void heading(const char* words, float size = 1.1F);
/// For the last item.
void tooltip(std::string_view words);

/// A button that is filled with `tint` while `lit`.
bool lit_button(const std::string& label, bool lit, ImU32 tint = colour::kAccent, ImVec2 size = {});
/// Whether the key was just pressed, outside any text field.
bool pressed(ImGuiKeyChord chord, bool repeat = false);
/// A button with a key, which the tooltip names.
bool command(const std::string& label, ImGuiKeyChord chord, std::string_view help, float width = 0,
             bool lit = false);
/// The width of each of `count` items that fill a line.
float share_of_line(int count);

}  // namespace drivetwin::viewer
