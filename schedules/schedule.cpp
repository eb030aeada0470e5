#include "schedules/schedule.h"

#include <algorithm>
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

std::map<std::string, int> values_in(const std::string& row) {
  std::map<std::string, int> values;
  std::istringstream entries(row);
  for (std::string name, value; getline(entries, name, ':') && getline(entries, value, ',');) {
    values[name] = std::stoi(value);
  }
  return values;
}

std::string spaced(const std::vector<int>& numbers) {
  std::string text;
  for (const int number : numbers) {
    text += " " + std::to_string(number);
  }
  return text;
}

}  // namespace

Schedule::Schedule(const std::string& tuning, const std::string& fixed,
                   const Halide::Target& target)
    : tuning_(values_in(tuning)),
      fixed_(values_in(fixed)),
      lanes_(target.natural_vector_size<float>()) {}

int Schedule::tuned(const std::string& name, const std::vector<int>& choices) {
  space_[name] = choices;
  const int value = tuning_.contains(name) ? tuning_[name] : choices.front();
  _halide_user_assert(std::ranges::contains(choices, value))
      << "schedules/tables: " << name << " is " << value << ", but must be one of"
      << spaced(choices) << "\n";
  return value;
}

int Schedule::tuned_with_solver(const std::string& name, const std::vector<int>& choices) {
  _halide_user_assert(tuning_.contains(name))
      << "schedules/tables gives this kernel no " << name << "\n";
  return tuned(name, choices);
}

int Schedule::fixed(const std::string& name) const {
  _halide_user_assert(fixed_.contains(name))
      << "schedules/fixed.cmake gives this kernel no " << name << "\n";
  return fixed_.at(name);
}

void Schedule::check_tuning() const {
  for (const auto& entry : tuning_) {
    _halide_user_assert(space_.contains(entry.first))
        << "schedules/tables: this kernel's schedule has no value called " << entry.first << "\n";
  }
}

std::string Schedule::space() const {
  std::string text;
  for (const auto& [name, choices] : space_) {
    text += name + spaced(choices) + "\n";
  }
  return text;
}

void Schedule::install_passes(Halide::Pipeline pipeline) const {
  for (const Pass& pass : passes_) {
    pipeline.add_custom_lowering_pass(new PassAdapter(pass));
  }
}

}  // namespace haliflow
