// generators/array/table.cmake, for C++.
#pragma once

#include <HalideRuntime.h>

#include <span>

#include "haliflow/image.h"
#include "kernels/array_table.h"
#include "runtime/kernel.h"

namespace haliflow::array {

enum class Operation { HALIFLOW_ARRAY_OPERATIONS, count };

struct TableRow {
  Operation operation;
  SampleType from;
  SampleType to;
  int channels;
  /// A runtime::Kernel, with the arguments of the operation's generator.
  const void* kernel;
};

std::span<const TableRow> kernel_table();
/// Null if the table has no such row.
const TableRow* find_row(Operation operation, SampleType from, SampleType to, int channels = 1);

using Buffer = halide_buffer_t*;
using MapFunction = int(const void*, double, double, double, double, double, double, double, double,
                        int, int, bool, Buffer, Buffer, Buffer, Buffer, Buffer);
using FoldFunction = int(const void*, double, double, double, double, double, double, double,
                         double, int, bool, int, int, int, bool, int, int, bool, Buffer, Buffer,
                         Buffer, Buffer);
using FoldColumnsFunction = int(const void*, double, Buffer, Buffer);
using SmoothFunction = int(const void*, int, Buffer, int, Buffer, Buffer);
using ResizeFunction = int(const void*, int, Buffer, Buffer);
using MoveFunction = int(const void*, Buffer, Buffer);
template <typename... Planes>
using SplitFunction = int(const void*, bool, Buffer, Planes...);

template <typename Function>
const runtime::Kernel<Function>& kernel_of(Operation operation, SampleType from, SampleType to,
                                           int channels = 1) {
  return *static_cast<const runtime::Kernel<Function>*>(
      find_row(operation, from, to, channels)->kernel);
}

/// The type with which the table moves samples of this one's size.
SampleType of_same_size(SampleType type);

}  // namespace haliflow::array
