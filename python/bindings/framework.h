// The array libraries, whose differences are in haliflow/_frameworks.py.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "haliflow/image.h"

namespace haliflow::python {

namespace nb = nanobind;
using namespace nb::literals;

inline bool is_anything(PyObject* /*object*/) {
  return true;
}

/// These take any object, so that a wrong one gets our message. Their names are for the stubs.
class Array : public nb::object {
  NB_OBJECT(Array, object, "Array", is_anything)
};
class Arrays : public nb::object {
  NB_OBJECT(Arrays, object, "Array | list[Array]", is_anything)
};
class Unchecked : public nb::object {
  NB_OBJECT(Unchecked, object, "typing.Any", is_anything)
};

/// None if it is not an array.
nb::object framework_of(nb::handle array);

/// Throws TypeError, in the words of `refuse`.
[[noreturn]] void refuse_type(std::string_view name, std::string_view value, std::string_view rule);
/// Such as "of type list".
std::string kind_of(nb::handle object);

/// As NumPy spells it.
const char* dtype_name(SampleType type);
std::string dtype_name(nb::dlpack::dtype type);
nb::dlpack::dtype dlpack_type(SampleType type);
std::optional<SampleType> sample_type(nb::dlpack::dtype type);
/// From any library's type, or its name.
SampleType sample_type_named(nb::handle dtype);

/// Dense samples that `owner` keeps alive, as an array of nanobind's `Kind`.
template <typename Kind, typename Owner>
nb::object exported(const Owner& owner, const MutableImageView& first,
                    std::span<const std::int64_t> shape) {
  const std::vector<std::size_t> extents(shape.begin(), shape.end());
  const nb::capsule keeper(new Owner(owner),
                           [](void* kept) noexcept { delete static_cast<Owner*>(kept); });
  const Location location = first.location();
  return nb::ndarray<Kind>(first.data(), extents.size(), extents.data(), keeper, nullptr,
                           dlpack_type(first.type()),
                           location.is_host() ? nb::device::cpu::value : nb::device::cuda::value,
                           location.is_host() ? 0 : location.cuda_index())
      .cast();
}

}  // namespace haliflow::python
