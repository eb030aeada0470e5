// The parts of the module haliflow._native.
#pragma once

#include "python/bindings/framework.h"

namespace haliflow::python {

void add_array_ops(nb::module_& module);
void add_command(nb::module_& module);
void add_files(nb::module_& module);
void add_flow(nb::module_& module);
void add_reports(nb::module_& module);
void add_stereo(nb::module_& module);
void add_superres(nb::module_& module);

}  // namespace haliflow::python
