#include "schedules/array/marked_loops.h"

#include <utility>

#include "schedules/ir.h"

namespace haliflow::array {
namespace {

using ir::Stmt;

class InlineIndices : public ir::IRMutator {
  using IRMutator::visit;

  Stmt visit(const ir::LetStmt* let) override {
    struct LoadFinder : ir::IRGraphVisitor {
      using IRGraphVisitor::visit;
      void visit(const ir::Load* /*load*/) override { found = true; }
      bool found = false;
    } finder;
    let->value.accept(&finder);
    return finder.found ? IRMutator::visit(let)
                        : mutate(ir::substitute(let->name, let->value, let->body));
  }
};

class RewriteMarked : public ir::IRMutator {
 public:
  RewriteMarked(const char* mark, Pass rewrite) : mark_(mark), rewrite_(std::move(rewrite)) {}

 private:
  using IRMutator::visit;

  Stmt visit(const ir::For* loop) override {
    const ir::ScopedValue<bool> scope(is_marked_, is_marked_ || loop->name.contains(mark_));
    const int loops_before = ++loops_;
    Stmt body = mutate(loop->body);
    if (is_marked_ && loops_ == loops_before) {
      body = rewrite_(InlineIndices().mutate(body));
    }
    return ir::rebuilt(*loop, loop->extent, body);
  }

  const char* mark_;
  Pass rewrite_;
  bool is_marked_ = false;
  int loops_ = 0;
};

}  // namespace

Stmt rewrite_marked(const Stmt& pipeline, const char* mark, const Pass& rewrite) {
  return RewriteMarked(mark, rewrite).mutate(pipeline);
}

Stmt within_guards(const Stmt& body, const Pass& rewrite) {
  const auto* guard = body.as<ir::IfThenElse>();
  return guard != nullptr && !guard->else_case.defined()
             ? ir::IfThenElse::make(guard->condition, within_guards(guard->then_case, rewrite))
             : rewrite(body);
}

}  // namespace haliflow::array
