#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace drivetwin {

using List = std::vector<double>;
using Table = std::vector<List>;

/// What a key can hold. `std::monostate` leaves the value to be derived: "auto" in files.
using Value = std::variant<std::monostate, bool, double, std::string, List, Table>;

/// Dotted keys with their values. Later entries outrank earlier ones.
using Settings = std::vector<std::pair<std::string, Value>>;

/// The value as a user would type it.
std::string to_text(const Value& value);

/// Allowed values, both ends included.
struct Range {
  double min = 0;
  double max = 0;
};

/// A declaration and its present value, detached from the struct that holds it.
struct ParameterInfo {
  /// An `optional` number and a `list` may be unset. A `list` also takes a single number.
  enum class Type { flag, integer, number, optional, list, vector3, table, text, choice };

  std::string key;
  Type type = Type::number;
  std::string_view unit;
  Range range;
  std::string_view description;
  std::vector<std::string> choices;
  Value value;
};

/// The parameters of one object, which declares them in `void declare(Parameters&)`.
/// Files, validation, Python attributes, sliders and the reference page all come from here.
/// It points into the object, so it must not outlive it. Units and descriptions are literals.
class Parameters {
 public:
  Parameters() = default;
  template <class Owner>
  explicit Parameters(Owner& owner, std::string prefix = "") : prefix_(std::move(prefix)) {
    owner.declare(*this);
  }

  using Number = std::variant<double*, int*, std::optional<double>*, List*, Table*>;
  void number(std::string_view name, Number field, std::string_view unit, Range range,
              std::string_view description);
  /// Three numbers, or none.
  void vector3(std::string_view name, List* field, std::string_view unit, Range range,
               std::string_view description);
  void flag(std::string_view name, bool* field, std::string_view description);
  void text(std::string_view name, std::string* field, std::string_view description);
  /// `names` are those of the enumerators, which count from zero.
  template <class Enum>
  void choice(std::string_view name, Enum* field, std::initializer_list<const char*> names,
              std::string_view description) {
    static_assert(sizeof(Enum) == sizeof(int));
    add(name, ParameterInfo::Type::choice, field, "", {}, description)
        .choices.assign(names.begin(), names.end());
  }
  template <class Section>
  void section(std::string_view name, Section& part) {
    const std::size_t outer = prefix_.size();
    prefix_.append(name).push_back('.');
    part.declare(*this);
    prefix_.resize(outer);
  }

  /// Checks type, length and range first. Throws InputError for those and for an unknown key.
  void set(std::string_view key, const Value& value) const;
  void set(const Settings& settings) const;
  [[nodiscard]] Value get(std::string_view key) const;
  [[nodiscard]] bool has(std::string_view key) const;
  [[nodiscard]] std::vector<std::string> keys() const;
  [[nodiscard]] std::vector<ParameterInfo> describe() const;
  /// Every key that is set, with its value.
  [[nodiscard]] Settings settings() const;
  /// Checks values that were written straight into the struct.
  void validate() const;

 private:
  struct Entry {
    ParameterInfo info;
    void* field = nullptr;
  };

  ParameterInfo& add(std::string_view name, ParameterInfo::Type type, void* field,
                     std::string_view unit, Range range, std::string_view description);
  [[nodiscard]] const Entry& find(std::string_view key) const;

  std::string prefix_;
  std::vector<Entry> entries_;
};

}  // namespace drivetwin
