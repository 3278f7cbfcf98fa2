#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "drivetwin/viewer/panels.hpp"
#include "drivetwin/viewer/widgets.hpp"

namespace drivetwin::viewer {
namespace {

using Type = ParameterInfo::Type;

/// A drag changes a number in proportion to its size.
bool drag_number(const ParameterInfo& info, double& number) {
  const double least = info.type == Type::integer ? 5 : info.type == Type::vector3 ? 0.1 : 0;
  const double size = std::max(number != 0 ? std::abs(number) : 0.01, least);
  return ImGui::DragScalar(
      "##number", ImGuiDataType_Double, &number, static_cast<float>(0.01 * size), &info.range.min,
      &info.range.max, info.type == Type::integer ? "%.0f" : "%.5g", ImGuiSliderFlags_AlwaysClamp);
}

/// Springs and dampers span decades, so their sliders are logarithmic.
bool slide_gain(const ParameterInfo& info, double& number, const char* format) {
  const double low = std::max(info.range.min, 0.1);
  const double high = std::min(info.range.max, 1e6);
  return ImGui::SliderScalar("##number", ImGuiDataType_Double, &number, &low, &high, format,
                             ImGuiSliderFlags_Logarithmic);
}

bool is_gain(const ParameterInfo& info) {
  const bool spring_or_damper =
      info.unit == "Nm/rad" || info.unit == "Nms/rad" || info.unit == "N/m" || info.unit == "Ns/m";
  return spring_or_damper && info.type != Type::table && info.key.starts_with("controller.");
}

bool edit_number(const ParameterInfo& info, double& number) {
  if (!is_gain(info)) return drag_number(info, number);
  return slide_gain(info, number, number < 100 ? "%.1f" : "%.0f");
}

bool edit_list(const ParameterInfo& info, List& list) {
  const auto count = static_cast<float>(list.size());
  const float gap = em(0.15F);
  const float width = (ImGui::GetContentRegionAvail().x + gap) / count - gap;
  bool changed = false;
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (i > 0) ImGui::SameLine(0, gap);
    ImGui::PushID(static_cast<int>(i));
    ImGui::SetNextItemWidth(width);
    changed |= edit_number(info, list[i]);
    ImGui::PopID();
  }
  return changed;
}

bool edit_choice(const ParameterInfo& info, std::string& chosen) {
  if (!ImGui::BeginCombo("##choice", chosen.c_str())) return false;
  bool changed = false;
  for (const std::string& choice : info.choices) {
    if (!ImGui::Selectable(choice.c_str(), choice == chosen)) continue;
    chosen = choice;
    changed = true;
  }
  ImGui::EndCombo();
  return changed;
}

bool edit_as_text(const ParameterInfo& info, Value& value) {
  const bool plain = info.type == Type::text;
  std::string typed = plain ? std::get<std::string>(value) : to_text(value);
  if (!ImGui::InputText("##text", &typed, ImGuiInputTextFlags_EnterReturnsTrue)) return false;
  if (!plain) value = parse_value(typed);
  if (plain) std::get<std::string>(value) = typed;
  return true;
}

bool edit_value(const ParameterInfo& info, Value& value) {
  constexpr std::size_t kMostFields = 3;
  if (auto* flag = std::get_if<bool>(&value)) return ImGui::Checkbox("##flag", flag);
  if (auto* number = std::get_if<double>(&value)) return edit_number(info, *number);
  if (auto* list = std::get_if<List>(&value); list != nullptr && list->size() <= kMostFields) {
    return edit_list(info, *list);
  }
  if (info.type == Type::choice) return edit_choice(info, std::get<std::string>(value));
  if (is_gain(info) && std::holds_alternative<std::monostate>(value)) {
    double number = 0;
    ImGui::PushStyleColor(ImGuiCol_SliderGrab, 0);  // the derived value is not known here
    const bool changed = slide_gain(info, number, "auto");
    ImGui::PopStyleColor();
    value = number;
    return changed;
  }
  return edit_as_text(info, value);
}

void apply(Desk& desk, const std::string& key, const Value& value) {
  if (!key.starts_with("controller.")) {
    desk.edit(Settings(1, {key, value}));
    return;
  }
  desk.later([&desk, key, value] { desk.live->arm(desk.arm).experiment().set(key, value); });
}

void parameter_row(Desk& desk, const ParameterInfo& info, std::string_view name) {
  const bool may_be_unset = info.type == Type::optional || info.type == Type::list;
  ImGui::PushID(info.key.c_str());
  ImGui::BeginGroup();
  ImGui::AlignTextToFramePadding();
  text(name);
  ImGui::SameLine();
  text(info.unit, colour::kDim);
  ImGui::EndGroup();
  tooltip(fmt::format("{}\n{}{}", info.key, info.description,
                      may_be_unset ? "\nRight-click to type a list, or auto." : ""));
  ImGui::OpenPopupOnItemClick("type");
  const bool wide = is_gain(info) || std::holds_alternative<List>(info.value);
  const float field = em(info.type == Type::flag ? 17.6F : wide ? 9.0F : 12.6F);
  if (ImGui::GetItemRectMax().x - ImGui::GetWindowPos().x < field) ImGui::SameLine(field);
  ImGui::SetNextItemWidth(-1);
  Value value = info.value;
  if (edit_value(info, value)) apply(desk, info.key, value);
  ImGui::OpenPopupOnItemClick("type");
  if (ImGui::BeginPopup("type")) {
    if (Value typed = info.value; edit_as_text(info, typed)) {
      apply(desk, info.key, typed);
      ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
  }
  ImGui::PopID();
}

/// The keys share their first `skip` letters. Plain ones come first, then a fold for each section.
void branch(Desk& desk, std::span<ParameterInfo> keys, std::size_t skip) {
  while (!keys.empty()) {
    const auto section_of = [&](const ParameterInfo& info) {
      const std::size_t dot = info.key.find('.', skip);
      return dot == std::string::npos ? "" : info.key.substr(skip, dot - skip);
    };
    const bool any_plain = std::ranges::count(keys, "", section_of) > 0;
    const std::string section = any_plain ? "" : section_of(keys.front());
    const auto rest = std::ranges::stable_partition(
        keys, [&](const ParameterInfo& info) { return section_of(info) == section; });
    const std::span<ParameterInfo> members = keys.first(keys.size() - rest.size());
    keys = rest;
    if (section.empty()) {
      for (const ParameterInfo& info : members) parameter_row(desk, info, info.key.substr(skip));
    } else if (ImGui::TreeNodeEx(section.c_str(), ImGuiTreeNodeFlags_SpanAvailWidth)) {
      branch(desk, members, skip + section.size() + 1);
      ImGui::TreePop();
    }
  }
}

std::vector<ParameterInfo> keys_of(const Desk& desk, std::string_view prefix) {
  return desk.live->arm(desk.arm).experiment().parameters(prefix);
}

}  // namespace

void parameter_tree(Desk& desk, const std::string& prefix) {
  std::vector<ParameterInfo> keys = keys_of(desk, prefix);
  if (keys.empty()) text("Nothing to set here.", colour::kDim);
  branch(desk, keys, prefix.size());
}

void parameter_search(Desk& desk) {
  ImGui::SetNextItemWidth(-1);
  ImGui::InputTextWithHint("##search", "Search", &desk.search);
  if (desk.search.empty()) {
    parameter_tree(desk, "");
    return;
  }
  for (const ParameterInfo& info : keys_of(desk, "")) {
    if (info.key.find(desk.search) != std::string::npos) parameter_row(desk, info, info.key);
  }
}

void effect_switches(Desk& desk) {
  const std::string prefix =
      fmt::format("drive.{}.effects.", desk.show->simulation(0).robot().joint_names.front());
  bool left = true;
  for (const ParameterInfo& info : keys_of(desk, prefix)) {
    const std::string name = info.key.substr(prefix.size());
    if (!std::exchange(left, !left)) ImGui::SameLine(em(11.4F));
    bool on = std::get<bool>(info.value);
    if (ImGui::Checkbox(name.c_str(), &on)) desk.edit({{"drive.*.effects." + name, on}});
    tooltip(info.description);
  }
}

}  // namespace drivetwin::viewer
