#include "schedules/schedule.h"

#include <sstream>

namespace haliflow {
namespace {

using Halide::Internal::IRMutator;
using Halide::Internal::Stmt;

class PassAdapter : public IRMutator {
 public:
  explicit PassAdapter(Pass pass) : pass_(std::move(pass)) {}

  using IRMutator::mutate;
  Stmt mutate(const Stmt& pipeline) override { return pass_(pipeline); }

 private:
  Pass pass_;
};

}  // namespace

Schedule::Schedule(const std::string& tuning, const Halide::Target& target)
    : lanes_(target.natural_vector_size<float>()) {
  std::istringstream entries(tuning);
  for (std::string name, value; getline(entries, name, ':') && getline(entries, value, ',');) {
    tuning_[name] = std::stoi(value);
  }
}

int Schedule::tuned(const std::string& name) const {
  const auto entry = tuning_.find(name);
  _halide_user_assert(entry != tuning_.end())
      << "schedules/tuning.cmake gives this kernel no " << name << "\n";
  return entry->second;
}

void Schedule::install_passes(Halide::Pipeline pipeline) const {
  for (const Pass& pass : passes_) {
    pipeline.add_custom_lowering_pass(new PassAdapter(pass));
  }
}

}  // namespace haliflow
