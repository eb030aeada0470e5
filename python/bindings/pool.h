#pragma once

#include <algorithm>
#include <iterator>
#include <memory>
#include <utility>
#include <vector>

namespace haliflow::python {

/// Lends objects that serve one thread at a time, so that Python's threads can share their owner.
/// The GIL is its only lock, so a fork finds none held; a loan must end with the GIL too.
template <typename T>
class Pool {
 public:
  /// The last idle object that `suits`, or else the unique_ptr that `make` gives.
  template <typename Make, typename Suits = bool (*)(const T&)>
  std::shared_ptr<T> lend(
      const Make& make, const Suits& suits = [](const T& /*any*/) { return true; }) {
    const auto found = std::find_if(idle_->rbegin(), idle_->rend(),
                                    [&](const std::unique_ptr<T>& idle) { return suits(*idle); });
    std::unique_ptr<T> object;
    if (found == idle_->rend()) {
      object = make();
    } else {
      object = std::move(*found);
      idle_->erase(std::next(found).base());
    }
    return {object.release(), [idle = idle_](T* returned) {
              idle->emplace_back(returned);
              if (idle->size() > kMostIdle) {
                // It leaves the list first, since its end may run Python code.
                const std::unique_ptr<T> oldest = std::move(idle->front());
                idle->erase(idle->begin());
              }
            }};
  }

 private:
  using Idle = std::vector<std::unique_ptr<T>>;
  static constexpr std::size_t kMostIdle = 32;

  std::shared_ptr<Idle> idle_ = std::make_shared<Idle>();
};

}  // namespace haliflow::python
