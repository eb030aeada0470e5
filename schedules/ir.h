// Shorthands for the passes that build Halide's lowered statements.
#pragma once

#include <Halide.h>

#include <string>
#include <vector>

namespace haliflow::ir {

using namespace Halide::Internal;
using Halide::Expr;
using Halide::MemoryType;
using Halide::Type;

inline Expr int_variable(const std::string& name) {
  return Variable::make(Halide::Int(32), name);
}

/// Vectors are dense, and aligned to their length.
inline Expr load(Type type, const std::string& name, const Expr& index) {
  const int lanes = type.lanes();
  return Load::make(type, name, lanes == 1 ? index : Ramp::make(index, 1, lanes), {}, {},
                    const_true(lanes), ModulusRemainder(lanes, 0));
}

inline Stmt store(const std::string& name, const Expr& index, const Expr& value) {
  const int lanes = value.type().lanes();
  return Store::make(name, value, lanes == 1 ? index : Ramp::make(index, 1, lanes), {},
                     const_true(lanes), ModulusRemainder(lanes, 0));
}

inline Expr lane(const Expr& vector, size_t index) {
  return vector.type().is_scalar() ? vector
                                   : Shuffle::make_extract_element(vector, static_cast<int>(index));
}

inline Expr vector_of(const std::vector<Expr>& lanes) {
  return Shuffle::make_concat(lanes);
}

inline Stmt add_to(const std::string& name, const Expr& index, const Expr& value) {
  return store(name, index, load(value.type(), name, index) + value);
}

inline Stmt add_atomically(const std::string& name, const Expr& index, const Expr& value) {
  return Atomic::make(name, "", add_to(name, index, value));
}

inline Stmt allocate(const std::string& name, Type type, MemoryType memory, int count,
                     const Stmt& body) {
  return Allocate::make(name, type, memory, {count}, const_true(), body);
}

inline Stmt serial_loop(const std::string& name, const Expr& extent, const Stmt& body) {
  return For::make(name, 0, extent, ForType::Serial, Halide::Partition::Never,
                   Halide::DeviceAPI::None, body);
}

inline Stmt rebuilt(const For& loop, const Expr& extent, const Stmt& body) {
  return For::make(loop.name, loop.min, extent, loop.for_type, loop.partition_policy,
                   loop.device_api, body);
}

/// A pass that treats a GPU's code apart from its host's.
class GpuMutator : public IRMutator {
 protected:
  using IRMutator::visit;

  bool is_on_gpu() const { return is_on_gpu_; }

  Stmt visit(const For* loop) override {
    const ScopedValue<bool> scope(is_on_gpu_, is_on_gpu_ || is_gpu(loop->for_type));
    return IRMutator::visit(loop);
  }

 private:
  bool is_on_gpu_ = false;
};

inline Stmt barrier() {
  return Evaluate::make(Call::make(Halide::Int(32), Call::gpu_thread_barrier,
                                   {CodeGen_GPU_Dev::MemoryFenceType::Shared}, Call::Intrinsic));
}

}  // namespace haliflow::ir
