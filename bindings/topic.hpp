#pragma once

#include <pybind11/pybind11.h>

namespace drivetwin::python {

namespace py = pybind11;

/// Adds one file's bindings to `drivetwin._core`: `const Topic kTopic(bind);`. Topics are bound
/// in no fixed order, so a base class or a default argument must come from the same file.
/// Declare what is added in `drivetwin/_core.pyi`.
struct Topic {
  using Bind = void (*)(py::module_&);
  explicit Topic(Bind bind) noexcept;
};

}  // namespace drivetwin::python
