#include "python/bindings/framework.h"

#include <array>

#include "python/bindings/gil.h"
#include "src/sample_types.h"

namespace haliflow::python {
namespace {

/// In the order of SampleType.
constexpr std::array kTypeNames = {"uint8", "uint16", "float32", "int8",
                                   "int16", "int32",  "float64"};

}  // namespace

nb::object framework_of(nb::handle array) {
  // Not set by its initialiser, whose guard could deadlock with the GIL.
  static nb::handle function;
  if (!function) {
    function = nb::getattr(nb::module_::import_("haliflow._frameworks"), "framework_of").release();
  }
  return enter_python(function, array.type());
}

void refuse_type(std::string_view name, std::string_view value, std::string_view rule) {
  throw nb::type_error(
      std::string(name).append(" is ").append(value).append(", but ").append(rule).c_str());
}

std::string kind_of(nb::handle object) {
  return object.is_none() ? "None" : std::string("of type ") + nb::inst_name(object).c_str();
}

const char* dtype_name(SampleType type) {
  return kTypeNames.at(static_cast<int>(type));
}

std::string dtype_name(nb::dlpack::dtype type) {
  constexpr std::array kByCode = {"int", "uint", "float", "handle", "bfloat", "complex"};
  return type == nb::dtype<bool>() ? "bool"
                                   : (type.code < kByCode.size() ? kByCode[type.code] : "float") +
                                         std::to_string(type.bits);
}

nb::dlpack::dtype dlpack_type(SampleType type) {
  return with_sample_type(type, []<typename T>(T /*type*/) { return nb::dtype<T>(); });
}

std::optional<SampleType> sample_type(nb::dlpack::dtype type) {
  for (std::size_t i = 0; i < kTypeNames.size(); ++i) {
    if (const auto known = static_cast<SampleType>(i); dlpack_type(known) == type) {
      return known;
    }
  }
  return std::nullopt;
}

SampleType sample_type_named(nb::handle dtype) {
  const std::string name = nb::str(nb::getattr(dtype, "__name__", dtype)).c_str();
  for (std::size_t i = 0; i < kTypeNames.size(); ++i) {
    if (name.substr(name.rfind('.') + 1) == kTypeNames[i]) {
      return static_cast<SampleType>(i);
    }
  }
  refuse_type("dtype", name, "must be uint8, uint16, float32, int8, int16, int32 or float64");
}

}  // namespace haliflow::python
