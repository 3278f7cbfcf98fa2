#pragma once

#include <pybind11/numpy.h>

#include <string>
#include <string_view>
#include <vector>

#include "drivetwin/core/linear_algebra.hpp"
#include "drivetwin/core/parameters.hpp"
#include "topic.hpp"

namespace drivetwin::python {

/// From a dict of dotted keys. Throws InputError, with the key, for what no key can hold.
Settings to_settings(const py::dict& values);
py::object to_python(const Value& value);
/// As `drivetwin.Parameter`s.
py::list to_python(const std::vector<ParameterInfo>& parameters);

/// Copies.
py::array to_array(const double* values, py::ssize_t count);
inline py::array to_array(const Vector& values) { return to_array(values.data(), values.size()); }
py::array to_matrix_array(const Eigen::Ref<const Matrix>& values);

/// Fills `values` from one finite number for each entry, or one for all. With `gaps`, an entry
/// may be None, which gives NaN. Otherwise throws InputError, which names `what`.
void read_numbers(py::handle source, Vector& values, std::string_view what, bool gaps = false);
Vector to_vector(py::handle source, int size, std::string_view what);

}  // namespace drivetwin::python
