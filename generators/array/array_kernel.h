#pragma once

#include <string>

#include "generators/array/operation.h"
#include "schedules/kernel.h"

namespace haliflow::array {

/// The base of the generators of table.cmake, with the parameters of a row.
template <typename Derived>
class ArrayKernel : public Kernel<Derived> {
 public:
  Halide::GeneratorParam<std::string> operation{"operation", ""};
  Halide::GeneratorParam<std::string> from_name{"from", "u8"};
  Halide::GeneratorParam<std::string> to_name{"to", "u8"};
  Halide::GeneratorParam<int> channels{"channels", 1, 1, 4};

 protected:
  Type from() const { return kTypes.at(from_name); }
  Type to() const { return kTypes.at(to_name); }
  /// How the work is dealt out depends on the device, though its result does not.
  int fixed(const std::string& name) const { return this->make_schedule().fixed(name); }
};

}  // namespace haliflow::array
