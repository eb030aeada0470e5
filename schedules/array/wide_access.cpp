#include "schedules/array/wide_access.h"

#include <list>
#include <numeric>
#include <set>

#include "schedules/array/marked_loops.h"
#include "schedules/ir.h"

namespace haliflow::array {
namespace {

using Halide::Expr;
using Halide::Type;
using Halide::UInt;
using ir::Stmt;

/// Elements of a buffer at fixed distances from each other.
struct Run {
  std::string buffer;
  Type type;
  Expr base;
  std::set<int> offsets = {};
  std::string name = ir::unique_name("run");

  int first() const { return *offsets.begin(); }
  int count() const { return static_cast<int>(offsets.size()); }
  int piece_bytes() const { return std::gcd(count() * type.bytes(), 16); }
  int per_piece() const { return piece_bytes() / type.bytes(); }
  bool is_joinable() const {
    return *offsets.rbegin() - first() + 1 == count() && piece_bytes() >= 4;
  }
  Expr piece_index(int piece) const { return (base + first()) / per_piece() + piece; }
  /// What an element is kept as: see element_of.
  Type held() const { return type == Halide::Int(8) ? Halide::Int(32) : type; }
  /// Pieces are cut into these, and elements out of them.
  Type word() const { return UInt(std::max(32, type.bits())); }
  int per_word() const { return word().bits() / type.bits(); }
  int words_per_piece() const { return piece_bytes() / word().bytes(); }
};

/// The run that has, or now gets, this element; and its offset there.
std::pair<Run*, int> place_in(std::list<Run>& runs, const std::string& buffer, Type type,
                              const Expr& index) {
  for (Run& run : runs) {
    const auto offset =
        run.buffer == buffer ? ir::as_const_int(ir::simplify(index - run.base)) : std::nullopt;
    if (offset) {
      run.offsets.insert(static_cast<int>(*offset));
      return {&run, *offset};
    }
  }
  return {&runs.emplace_back(Run{buffer, type, index, {0}}), 0};
}

std::string element_name(const Run& run, int offset) {
  return run.name + ".at_" + std::to_string(offset + 1000);
}

/// Replaces loads of arguments with variables, and stores with ones to registers.
class FindRuns : public ir::IRGraphMutator {
 public:
  std::list<Run> loads;
  std::list<Run> stores;

 private:
  using IRGraphMutator::visit;

  Expr visit(const ir::Load* load) override {
    if (!load->param.defined()) {
      return IRGraphMutator::visit(load);
    }
    const auto [run, offset] = place_in(loads, load->name, load->type, load->index);
    return cast(load->type, ir::Variable::make(run->held(), element_name(*run, offset)));
  }

  Expr visit(const ir::Cast* widening) override {
    const Expr value = mutate(widening->value);
    const bool is_held_wide =
        widening->value.as<ir::Load>() != nullptr && value.as<ir::Cast>() != nullptr;
    return cast(widening->type, is_held_wide ? value.as<ir::Cast>()->value : value);
  }

  Stmt visit(const ir::Store* store) override {
    const Expr value = ir::common_subexpression_elimination(mutate(store->value));
    if (!store->param.defined()) {
      return ir::store(store->name, store->index, value);
    }
    const auto [run, offset] = place_in(stores, store->name, value.type(), store->index);
    return ir::store(run->name, offset, value);
  }
};

Expr element_of(const Expr& word, int place, Type type) {
  if (type != Halide::Int(8)) {
    return reinterpret(type, cast(UInt(type.bits()), word >> (place * type.bits())));
  }
  // LLVM 21 compares bytes that it knows to be cut from a word as unsigned. This hides that,
  // and extends the sign.
  return ir::Call::make(Halide::Int(32), "llvm.nvvm.prmt", {word, word, 0x8880 + 0x1111 * place},
                        ir::Call::PureExtern);
}

Stmt with_loads(const Run& run, Stmt body) {
  const auto piece_name = [&](int piece) { return run.name + ".piece_" + std::to_string(piece); };
  const Type words = run.word().with_lanes(std::max(1, run.words_per_piece()));
  for (const int offset : run.offsets) {
    Expr value = cast(run.held(), ir::load(run.type, run.buffer, run.base + offset));
    if (run.is_joinable()) {
      const int place = (offset - run.first()) % run.per_piece();
      const Expr piece =
          ir::Variable::make(words, piece_name((offset - run.first()) / run.per_piece()));
      value = element_of(ir::lane(piece, place / run.per_word()), place % run.per_word(), run.type);
    }
    body = ir::LetStmt::make(element_name(run, offset), value, body);
  }
  for (int piece = 0; run.is_joinable() && piece < run.count() / run.per_piece(); ++piece) {
    const Expr bits = ir::load(UInt(8 * run.piece_bytes()), run.buffer, run.piece_index(piece));
    body = ir::LetStmt::make(piece_name(piece), reinterpret(words, bits), body);
  }
  return body;
}

Stmt with_stores(const Run& run, Stmt body) {
  _halide_user_assert(run.is_joinable() && run.first() == 0)
      << "a wide loop must write whole runs, in order\n";
  for (int piece = 0; piece < run.count() / run.per_piece(); ++piece) {
    std::vector<Expr> words(run.words_per_piece(), cast(run.word(), 0));
    for (int i = 0; i < run.per_piece(); ++i) {
      const Expr bits = reinterpret(UInt(run.type.bits()),
                                    ir::load(run.type, run.name, piece * run.per_piece() + i));
      Expr& word = words[i / run.per_word()];
      word = word | (cast(run.word(), bits) << (i % run.per_word() * run.type.bits()));
    }
    body = ir::Block::make(
        body, ir::store(run.buffer, run.piece_index(piece),
                        reinterpret(UInt(8 * run.piece_bytes()), ir::vector_of(words))));
  }
  return ir::allocate(run.name, run.type, Halide::MemoryType::Register, run.count(), body);
}

Stmt joined(const Stmt& body) {
  FindRuns runs;
  Stmt result = runs.mutate(ir::substitute_in_all_lets(body));
  for (const Run& run : runs.stores) {
    result = with_stores(run, result);
  }
  for (const Run& run : runs.loads) {
    result = with_loads(run, result);
  }
  return result;
}

class DropGuards : public ir::IRMutator {
 public:
  Expr all_hold = ir::const_true();

 private:
  using IRMutator::visit;

  Stmt visit(const ir::IfThenElse* guard) override {
    if (guard->else_case.defined()) {
      return guard;
    }
    all_hold = all_hold && guard->condition;
    return mutate(guard->then_case);
  }
};

/// Replaces loads of arguments with variables.
class NameLoads : public ir::IRGraphMutator {
 public:
  std::vector<std::pair<std::string, Expr>> loads;

 private:
  using IRGraphMutator::visit;

  Expr visit(const ir::Load* load) override {
    if (!load->param.defined()) {
      return IRGraphMutator::visit(load);
    }
    return ir::Variable::make(load->type,
                              loads.emplace_back(ir::unique_name("loaded"), load).first);
  }
};

Stmt with_loads_first(const Stmt& body) {
  NameLoads named;
  Stmt result =
      ir::common_subexpression_elimination(named.mutate(ir::substitute_in_all_lets(body)));
  for (; !named.loads.empty(); named.loads.pop_back()) {
    const auto& [name, load] = named.loads.back();
    result = ir::LetStmt::make(name, ir::common_subexpression_elimination(load), result);
  }
  return result;
}

Stmt guarded_once(const Stmt& body) {
  DropGuards guards;
  const Stmt unguarded = guards.mutate(body);
  return ir::IfThenElse::make(guards.all_hold, with_loads_first(unguarded), body);
}

}  // namespace

void access_widely(Schedule& schedule) {
  schedule.add_pass([](const Stmt& pipeline) {
    const Stmt wide = rewrite_marked(pipeline, kWideLoop,
                                     [](const Stmt& body) { return within_guards(body, joined); });
    return rewrite_marked(wide, kGuardedLoop, guarded_once);
  });
}

}  // namespace haliflow::array
