#pragma once

#include <functional>
#include <utility>

#include "python/bindings/framework.h"

namespace haliflow::python {

/// A Python iterator over what a function gives, until that is null or throws, like a generator.
class Iterator {
 public:
  using Step = std::function<nb::object()>;

  explicit Iterator(Step step) : step_(std::move(step)) {}

  nb::object next() {
    if (is_running_) {
      throw nb::value_error("the iterator is already running");
    }
    Step step = std::exchange(step_, nullptr);
    is_running_ = true;
    nb::object value;
    try {
      value = step ? step() : nb::object();
    } catch (...) {
      is_running_ = false;
      throw;
    }
    is_running_ = false;
    if (!value) {
      throw nb::stop_iteration();
    }
    step_ = std::move(step);
    return value;
  }

 private:
  Step step_;
  bool is_running_ = false;
};

template <typename Item>
nb::typed<nb::iterator, Item> iterator_of(Iterator::Step step) {
  return nb::borrow<nb::iterator>(nb::cast(Iterator(std::move(step))));
}

/// Null after the last.
inline nb::object next_of(const nb::iterator& items) {
  nb::object item = nb::steal(PyIter_Next(items.ptr()));
  if (!item && PyErr_Occurred() != nullptr) {
    throw nb::python_error();
  }
  return item;
}

}  // namespace haliflow::python
