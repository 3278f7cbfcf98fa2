#include "drivetwin/experiments/urdf.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <optional>
#include <set>
#include <sstream>
#include <vector>

#include "drivetwin/core/error.hpp"
#include "drivetwin/engine/robot.hpp"

namespace drivetwin {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kBlanks = " \t\r\n";
constexpr int kHiddenGroup = 3;

/// An opening tag. MuJoCo checks the XML; these only find the few things that it skips.
struct Tag {
  std::string_view name;
  std::string_view attributes;

  [[nodiscard]] std::optional<std::string> attribute(std::string_view wanted) const {
    std::string_view rest = attributes;
    for (auto open = rest.find_first_of("\"'"); open != std::string_view::npos;
         open = rest.find_first_of("\"'")) {
      const auto close = std::min(rest.find(rest[open], open + 1), rest.size() - 1);
      const std::string_view key = rest.substr(rest.find_first_not_of(kBlanks));
      if (key.substr(0, key.find_first_of("= \t\r\n")) == wanted) {
        return std::string(rest.substr(open + 1, close - open - 1));
      }
      rest.remove_prefix(close + 1);
    }
    return std::nullopt;
  }
};

std::vector<Tag> opening_tags(std::string_view xml) {
  std::vector<Tag> tags;
  for (auto at = xml.find('<'); at != std::string_view::npos; at = xml.find('<', at)) {
    const std::string_view rest = xml.substr(at + 1);
    const auto end = rest.find(rest.starts_with("!--") ? "-->" : ">");
    if (end == std::string_view::npos) break;
    if (std::isalpha(static_cast<unsigned char>(rest[0])) != 0) {
      const auto name_end = rest.find_first_of(" \t\r\n/>");
      tags.push_back({rest.substr(0, name_end), rest.substr(name_end, end - name_end)});
    }
    at += end + 2;
  }
  return tags;
}

template <class Element>
std::vector<Element*> elements(mjSpec& spec, mjtObj type, Element* (*as)(mjsElement*)) {
  std::vector<Element*> all;
  for (mjsElement* e = mjs_firstElement(&spec, type); e != nullptr; e = mjs_nextElement(&spec, e)) {
    all.push_back(as(e));
  }
  return all;
}

/// The folders in which a ROS package may lie: those above the URDF, and those that ROS lists.
std::vector<fs::path> package_roots(const fs::path& folder) {
  std::vector<fs::path> roots{folder};
  while (roots.back().has_relative_path()) roots.push_back(roots.back().parent_path());
  for (const auto& [variable, below] :
       {std::pair{"ROS_PACKAGE_PATH", ""}, std::pair{"AMENT_PREFIX_PATH", "share"}}) {
    const char* value = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): only read
    std::istringstream list(value != nullptr ? value : "");
    for (std::string root; std::getline(list, root, ':');) roots.push_back(fs::path(root) / below);
  }
  return roots;
}

/// Where a mesh may be, most likely first.
std::vector<fs::path> places(std::string_view uri, const fs::path& folder,
                             const fs::path& meshdir) {
  const auto scheme = uri.find("://");
  const fs::path path = scheme == std::string_view::npos ? uri : uri.substr(scheme + 3);
  std::vector<fs::path> places;
  if (!path.empty() && (uri.starts_with("package://") || uri.starts_with("model://"))) {
    const std::vector<fs::path> roots = package_roots(folder);
    for (const fs::path& root : roots) places.push_back(root / path);
    // A package's folder is often renamed when it is downloaded.
    for (const fs::path& root : roots)
      places.push_back(root / path.lexically_relative(*path.begin()));
  }
  places.insert(places.end(),
                {folder / meshdir / path, folder / path, folder / meshdir / path.filename()});
  return places;
}

bool is_readable_format(const fs::path& file) {
  std::string extension = file.extension().string();
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return extension == ".stl" || extension == ".obj" || extension == ".msh";
}

/// For a format that MuJoCo does not read, a converted copy beside it will do.
std::optional<fs::path> find_mesh(const std::vector<fs::path>& places) {
  std::error_code ignored;
  for (fs::path file : places) {
    if (is_readable_format(file)) {
      if (fs::is_regular_file(file, ignored)) return file;
      continue;
    }
    for (const char* extension : {".obj", ".stl", ".STL"}) {
      if (fs::is_regular_file(file.replace_extension(extension), ignored)) return file;
    }
  }
  return std::nullopt;
}

bool collides(const mjsGeom* geom) { return geom->contype != 0 || geom->conaffinity != 0; }

void leave_out_visual(mjSpec& spec, mjsMesh* mesh) {
  const std::string name = mjs_getString(mjs_getName(mesh->element));
  for (mjsGeom* geom : elements(spec, mjOBJ_GEOM, mjs_asGeom)) {
    if (name != mjs_getString(geom->meshname)) continue;
    if (collides(geom)) {
      throw InputError("MuJoCo cannot read the collision mesh {}: put an STL or OBJ copy beside it",
                       mjs_getString(mesh->file));
    }
    mjs_delete(&spec, geom->element);
  }
  mjs_delete(&spec, mesh->element);
}

void add_note(mjSpec& spec, std::string_view topic, const std::string& note) {
  mjsText* text = mjs_addText(&spec);
  mjs_setName(text->element, fmt::format("{}{}", kNotePrefix, topic).c_str());
  mjs_setString(text->data, note.c_str());
}

void locate_meshes(mjSpec& spec, const fs::path& folder) {
  std::vector<std::string> left_out;
  for (mjsMesh* mesh : elements(spec, mjOBJ_MESH, mjs_asMesh)) {
    const std::string uri = mjs_getString(mesh->file);
    if (const auto file = find_mesh(places(uri, folder, mjs_getString(spec.compiler.meshdir)))) {
      mjs_setString(mesh->file, file->c_str());
    } else if (is_readable_format(uri)) {
      throw InputError("the mesh {} is missing{}", uri,
                       uri.starts_with("package://")
                           ? ": its package is neither above the URDF nor in ROS_PACKAGE_PATH"
                           : "");
    } else {
      leave_out_visual(spec, mesh);
      left_out.push_back(fs::path(uri).filename().string());
    }
  }
  spec.strippath = false;
  if (left_out.empty()) return;
  add_note(spec, "visuals",
           fmt::format("These visual meshes are not shown, as MuJoCo reads only STL and OBJ: {}.",
                       fmt::join(left_out, ", ")));
}

/// A link with visuals shows only those. They need no volume, as they carry no mass.
void show_visuals(mjSpec& spec) {
  const std::vector<mjsGeom*> geoms = elements(spec, mjOBJ_GEOM, mjs_asGeom);
  std::set<const mjsBody*> dressed;
  std::set<std::string> solid;
  for (mjsGeom* geom : geoms) {
    if (collides(geom)) {
      solid.insert(mjs_getString(geom->meshname));
    } else {
      dressed.insert(mjs_getParent(geom->element));
    }
  }
  for (mjsGeom* geom : geoms) {
    if (collides(geom) && dressed.contains(mjs_getParent(geom->element)))
      geom->group = kHiddenGroup;
  }
  for (mjsMesh* mesh : elements(spec, mjOBJ_MESH, mjs_asMesh)) {
    if (!solid.contains(mjs_getString(mjs_getName(mesh->element)))) {
      mesh->inertia = mjMESH_INERTIA_SHELL;
    }
  }
}

void couple(mjSpec& spec, const std::string& joint, const Tag& mimic) {
  const auto number = [&](std::string_view key, const char* fallback) {
    const std::string given = mimic.attribute(key).value_or(fallback);
    std::istringstream text(given);
    text.imbue(std::locale::classic());
    double value = 0;
    if (text >> value && (text >> std::ws).eof()) return value;
    throw InputError("joint '{}': its mimic {} is '{}', not a number", joint, key, given);
  };
  mjsEquality* equality = mjs_addEquality(&spec, nullptr);
  equality->type = mjEQ_JOINT;
  equality->objtype = mjOBJ_JOINT;
  mjs_setString(equality->name1, joint.c_str());
  mjs_setString(equality->name2, mimic.attribute("joint").value_or("").c_str());
  std::ranges::fill(equality->data, 0);
  equality->data[0] = number("offset", "0");
  equality->data[1] = number("multiplier", "1");
  equality->solref[0] = 0.002;  // s: a linkage, where MuJoCo's default is a soft spring
}

void couple_mimics(mjSpec& spec, std::string_view urdf) {
  if (mjs_firstElement(&spec, mjOBJ_EQUALITY) != nullptr) return;  // newer MuJoCo does it
  std::string joint;
  for (const Tag& tag : opening_tags(urdf)) {
    if (tag.name == "joint") joint = tag.attribute("name").value_or("");
    // Exporters leave the tag on fixed joints, where it means nothing.
    if (tag.name == "mimic" && mjs_findElement(&spec, mjOBJ_JOINT, joint.c_str()) != nullptr) {
      couple(spec, joint, tag);
    }
  }
}

}  // namespace

bool is_urdf(std::string_view xml) {
  const std::vector<Tag> tags = opening_tags(xml);
  return !tags.empty() && tags.front().name == "robot";
}

std::string with_compiler_settings(std::string urdf) {
  const std::vector<Tag> tags = opening_tags(urdf);
  for (const Tag& tag : tags) {
    if (!tag.name.starts_with("xacro:")) continue;
    throw InputError("<{}> is a xacro macro: expand the file with xacro first", tag.name);
  }
  const auto compiler = std::ranges::find(tags, "compiler", &Tag::name);
  const auto section = std::ranges::find(tags, "mujoco", &Tag::name);
  std::string settings;
  for (const char* key : {"discardvisual", "fusestatic"}) {
    if (compiler != tags.end() && compiler->attribute(key)) continue;
    settings += fmt::format(" {}='false'", key);
  }
  const auto start = [&](const Tag& tag) { return tag.attributes.data() - urdf.data(); };
  const auto inside = [&](const Tag& tag) { return start(tag) + tag.attributes.size() + 1; };
  if (compiler != tags.end()) return urdf.insert(start(*compiler), settings);
  if (section != tags.end()) return urdf.insert(inside(*section), "<compiler" + settings + "/>");
  return urdf.insert(inside(tags.front()), "<mujoco><compiler" + settings + "/></mujoco>");
}

void complete_urdf(mjSpec& spec, std::string_view urdf, const fs::path& folder) {
  locate_meshes(spec, folder);
  show_visuals(spec);
  couple_mimics(spec, urdf);
}

}  // namespace drivetwin
