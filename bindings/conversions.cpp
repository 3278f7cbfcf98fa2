#include "conversions.hpp"

#include <pybind11/stl.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>

#include "drivetwin/core/error.hpp"

namespace drivetwin::python {
namespace {

using Doubles = py::array_t<double, py::array::c_style | py::array::forcecast>;

std::string shown(py::handle value) {
  return py::module_::import("reprlib").attr("repr")(value).cast<std::string>();
}

/// NumPy would also turn text, None, flags and complex numbers into doubles.
std::optional<Doubles> real_array(py::handle source) {
  const auto array = py::array::ensure(source);
  if (!array || std::string_view("fiu").find(array.dtype().kind()) == std::string_view::npos) {
    return std::nullopt;
  }
  return Doubles(array);
}

Value to_value(const std::string& key, py::handle source) {
  if (source.is_none()) return {};
  if (py::isinstance<py::bool_>(source)) return source.cast<bool>();
  if (py::isinstance<py::float_>(source)) return source.cast<double>();
  if (py::isinstance<py::str>(source)) return std::string(py::str(source));
  const auto array = real_array(source);
  if (!array || array->ndim() > 2) {
    throw InputError("{} = {}: must be a flag, text, a number, or a list or table of numbers", key,
                     shown(source));
  }
  const double* first = array->data();
  if (array->ndim() == 0) return *first;
  if (array->ndim() == 1) return List(first, first + array->size());
  Table table;
  for (py::ssize_t row = 0; row < array->shape(0); ++row, first += array->shape(1)) {
    table.emplace_back(first, first + array->shape(1));
  }
  return table;
}

/// The forms that control loops use, read without making an array.
bool read_directly(py::handle source, Vector& values) {
  PyObject* object = source.ptr();
  if (PyFloat_Check(object)) {
    values.setConstant(PyFloat_AS_DOUBLE(object));
    return true;
  }
  if (PyList_Check(object) || PyTuple_Check(object)) {
    if (PySequence_Fast_GET_SIZE(object) != values.size()) return false;
    for (Eigen::Index i = 0; i < values.size(); ++i) {
      PyObject* item = PySequence_Fast_GET_ITEM(object, i);
      if (!PyFloat_Check(item)) return false;
      values[i] = PyFloat_AS_DOUBLE(item);
    }
    return true;
  }
  if (!Doubles::check_(source)) return false;
  const auto array = py::reinterpret_borrow<Doubles>(source);
  if (array.ndim() != 1 || array.size() != values.size()) return false;
  std::copy_n(array.data(), values.size(), values.data());
  return true;
}

bool read_converted(py::handle source, Vector& values) {
  const auto array = real_array(source);
  if (array && array->ndim() == 0) {
    values.setConstant(*array->data());
    return true;
  }
  return array && read_directly(*array, values);
}

bool read_with_gaps(py::handle source, Vector& values, std::string_view what) {
  if (!PyList_Check(source.ptr()) && !PyTuple_Check(source.ptr())) return false;
  const py::tuple items(py::reinterpret_borrow<py::object>(source));
  if (std::ssize(items) != values.size()) return false;
  for (Eigen::Index i = 0; i < values.size(); ++i) {
    values[i] = items[i].is_none() ? std::numeric_limits<double>::quiet_NaN()
                                   : to_vector(items[i], 1, what)[0];
  }
  return true;
}

}  // namespace

Settings to_settings(const py::dict& values) {
  Settings settings;
  for (const auto& [name, value] : values) {
    const std::string key = py::str(name);
    settings.emplace_back(key, to_value(key, value));
  }
  return settings;
}

py::object to_python(const Value& value) { return py::cast(value); }

py::list to_python(const std::vector<ParameterInfo>& parameters) {
  constexpr std::array kTypes{"flag",    "integer", "number", "optional", "list",
                              "vector3", "table",   "text",   "choice"};
  const py::object type = py::module_::import("drivetwin.parameters").attr("Parameter");
  py::list all;
  for (const ParameterInfo& info : parameters) {
    py::object value = to_python(info.value);
    if (info.type == ParameterInfo::Type::integer) value = py::int_(value);
    all.append(type(info.key, value, info.unit, kTypes.at(static_cast<std::size_t>(info.type)),
                    info.range.min, info.range.max, py::tuple(py::cast(info.choices)),
                    info.description));
  }
  return all;
}

py::array to_array(const double* values, py::ssize_t count) {
  // py::array's constructors allocate shapes and strides, which triples the cost at this size.
  const auto& numpy = py::detail::npy_api::get();
  Py_intptr_t shape = count;
  PyObject* made =
      numpy.PyArray_NewFromDescr_(numpy.PyArray_Type_, py::dtype::of<double>().release().ptr(), 1,
                                  &shape, nullptr, nullptr, 0, nullptr);
  if (made == nullptr) throw py::error_already_set();
  auto array = py::reinterpret_steal<py::array>(made);
  std::copy_n(values, count, static_cast<double*>(array.mutable_data()));
  return array;
}

py::array to_matrix_array(const Eigen::Ref<const Matrix>& values) {
  constexpr py::ssize_t kItem = sizeof(double);
  return py::array_t<double>({values.rows(), values.cols()}, {kItem, kItem * values.outerStride()},
                             values.data());
}

void read_numbers(py::handle source, Vector& values, std::string_view what, bool gaps) {
  if (read_directly(source, values) || read_converted(source, values)) {
    if (!values.allFinite()) throw InputError("{} = {}: must be finite", what, shown(source));
  } else if (!gaps || !read_with_gaps(source, values, what)) {
    throw InputError("{} = {}: must be one number, or {} in a flat list or array", what,
                     shown(source), values.size());
  }
}

Vector to_vector(py::handle source, int size, std::string_view what) {
  Vector values(size);
  read_numbers(source, values, what);
  return values;
}

}  // namespace drivetwin::python
