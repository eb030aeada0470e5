#include "schedules/cpu_prefetch.h"

#include <map>
#include <utility>

#include "schedules/ir.h"

namespace haliflow {
namespace {

using Halide::Expr;

Expr prefetch(const std::string& buffer, Halide::Type type, const Expr& index) {
  return ir::Call::make(type, ir::Call::prefetch,
                        {ir::Variable::make(Halide::Handle(), buffer), index, 1, 1},
                        ir::Call::Intrinsic);
}

class Prefetch : public ir::IRMutator {
 public:
  Prefetch(std::string func, const std::vector<Halide::ImageParam>& buffers, Expr distance)
      : func_(std::move(func)), buffers_(buffers), distance_(std::move(distance)) {}

 private:
  using IRMutator::visit;

  Expr visit(const ir::Load* load) override {
    if (const auto* dense = load->index.as<ir::Ramp>()) {
      last_reads_[load->name] = dense->base;
    }
    return load;
  }

  ir::Stmt visit(const ir::Store* store) override {
    ir::Stmt result = store;
    if (store->name != func_) {
      return result;
    }
    mutate(ir::substitute_in_all_lets(store->value));
    for (const Halide::ImageParam& buffer : buffers_) {
      const Expr request =
          prefetch(buffer.name(), buffer.type(), last_reads_.at(buffer.name()) + distance_);
      result = ir::Block::make(ir::Evaluate::make(request), result);
    }
    return result;
  }

  std::string func_;
  const std::vector<Halide::ImageParam>& buffers_;
  Expr distance_;
  std::map<std::string, Expr> last_reads_;
};

class PrefetchEach : public ir::IRMutator {
 public:
  PrefetchEach(std::string buffer, Expr distance)
      : buffer_(std::move(buffer)), distance_(std::move(distance)) {}

 private:
  using IRMutator::visit;

  Expr visit(const ir::Load* load) override {
    const auto* dense = load->index.as<ir::Ramp>();
    if (load->name != buffer_ || dense == nullptr) {
      return IRMutator::visit(load);
    }
    const Expr request = prefetch(buffer_, load->type.element_of(), dense->base + distance_);
    return ir::Call::make(load->type, ir::Call::return_second, {request, load},
                          ir::Call::Intrinsic);
  }

  std::string buffer_;
  Expr distance_;
};

}  // namespace

void prefetch_ahead_of_each_read(const Halide::ImageParam& buffer, const Expr& distance,
                                 Schedule& schedule) {
  schedule.add_pass([name = buffer.name(), distance](const ir::Stmt& pipeline) {
    return PrefetchEach(name, distance).mutate(pipeline);
  });
}

void prefetch_ahead_of_reads(const Halide::Func& func,
                             const std::vector<Halide::ImageParam>& buffers, const Expr& distance,
                             Schedule& schedule) {
  schedule.add_pass([name = func.name(), buffers, distance](const ir::Stmt& pipeline) {
    return Prefetch(name, buffers, distance).mutate(pipeline);
  });
}

}  // namespace haliflow
