#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace drivetwin {

/// Bad input. Thrown before anything changes, with a message that names the cause.
class InputError : public std::invalid_argument {
 public:
  template <class... Args>
  explicit InputError(fmt::format_string<Args...> message, Args&&... args)
      : std::invalid_argument(fmt::format(message, std::forward<Args>(args)...)) {}
};

/// The numbers stopped being finite. The log so far stays readable; the run needs a reset.
class DivergenceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws "unknown WHAT 'NAME'", with the nearest known name or, for a short list, all of them.
[[noreturn]] void throw_unknown(std::string_view what, std::string_view name,
                                const std::vector<std::string>& known);

/// The position of `name` in `known`, or the error above.
int index_of(std::string_view what, std::string_view name, const std::vector<std::string>& known);

}  // namespace drivetwin
