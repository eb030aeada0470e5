#pragma once

#include <functional>
#include <utility>

#include "python/bindings/framework.h"
#include "python/bindings/gil.h"

namespace haliflow::python {

/// All the Python objects that an Iterator's steps keep, where the garbage collector sees them.
struct Source {
  /// Null after the last.
  nb::object next() const {
    nb::object item = nb::steal(enter_python(PyIter_Next, items.ptr()));
    if (!item && PyErr_Occurred() != nullptr) {
      throw nb::python_error();
    }
    return item;
  }

  nb::object items = {};
  nb::object kept_item = {};
};

/// A Python iterator over what a function gives, until that is null or throws, like a generator.
class Iterator {
 public:
  using Step = std::function<nb::object(Source&)>;

  Iterator(Step step, Source source) : step_(std::move(step)), source_(std::move(source)) {}

  nb::object next() {
    if (is_running_) {
      throw nb::value_error("the iterator is already running");
    }
    // `list` drains an iterator without looking for signals.
    handle_signals();
    Step step = std::exchange(step_, nullptr);
    Source source = std::exchange(source_, {});
    is_running_ = true;
    nb::object value;
    try {
      value = step ? step(source) : nb::object();
    } catch (...) {
      is_running_ = false;
      throw;
    }
    is_running_ = false;
    if (!value) {
      throw nb::stop_iteration();
    }
    step_ = std::move(step);
    source_ = std::move(source);
    return value;
  }

  static int traverse(PyObject* self, visitproc visit, void* arg) {
    Py_VISIT(Py_TYPE(self));
    if (nb::inst_ready(self)) {
      const Source& source = nb::inst_ptr<Iterator>(self)->source_;
      Py_VISIT(source.items.ptr());
      Py_VISIT(source.kept_item.ptr());
    }
    return 0;
  }

  static int clear(PyObject* self) {
    if (nb::inst_ready(self)) {
      // It is empty before its objects end, which may run Python code.
      std::exchange(*nb::inst_ptr<Iterator>(self), Iterator(nullptr, {}));
    }
    return 0;
  }

 private:
  Step step_;
  Source source_;
  bool is_running_ = false;
};

/// `items` is the iterable that the steps take from, if any.
template <typename Item>
nb::typed<nb::iterator, Item> iterator_of(Iterator::Step step, nb::handle items = {}) {
  Source source;
  if (items) {
    source.items = enter_python([&] { return nb::iter(items); });
  }
  return nb::borrow<nb::iterator>(nb::cast(Iterator(std::move(step), std::move(source))));
}

}  // namespace haliflow::python
