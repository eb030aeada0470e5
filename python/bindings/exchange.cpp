#include "python/bindings/exchange.h"

#include <exception>
#include <utility>

#include "python/bindings/gil.h"
#include "src/rules.h"
#include "src/views.h"

namespace haliflow::python {
namespace {

bool is_mutable(nb::handle framework) {
  return nb::cast<bool>(framework.attr("is_mutable"));
}

}  // namespace

std::optional<Location> location_of(const Tensor& tensor) {
  switch (tensor.device_type()) {
    case nb::device::cpu::value:
    case nb::device::cuda_host::value:
      return Location::host();
    case nb::device::cuda::value:
    case nb::device::cuda_managed::value:
      return Location::cuda(tensor.device_id());
    default:
      return std::nullopt;
  }
}

Tensor Exchange::import(nb::handle array, std::string_view name, Access access) {
  const bool is_like_first = first_ && array.type().is(first_.type());
  const nb::object framework = is_like_first ? framework_ : framework_of(array);
  if (framework.is_none()) {
    refuse_type(name, kind_of(array), "must be a NumPy, PyTorch, CuPy or JAX array");
  }
  if (access == Access::write && !is_mutable(framework)) {
    refuse_type(name, kind_of(array), "must be a NumPy, PyTorch or CuPy array, to be written");
  }
  nb::object capsule;
  try {
    capsule = access == Access::write ? enter_python(framework.attr("export_to_write"), array)
                                      : enter_python(framework.attr("export"), array);
  } catch (nb::python_error& error) {
    if (!error.matches(PyExc_BufferError)) {
      throw;
    }
    refuse_type(name, "an array",
                std::string("cannot be shared: ") + nb::str(error.value()).c_str());
  }
  Tensor tensor;
  if (access == Access::read) {
    tensor = nb::cast<Tensor>(capsule, false);
  } else {
    nb::ndarray<> writable;
    require(nb::try_cast(capsule, writable, false), name, "read-only", "must be writable");
    tensor = Tensor(writable);
  }
  const std::optional<Location> location = location_of(tensor);
  require(location.has_value(), name, "on another kind of device", "must be on the CPU or CUDA");
  if (!first_) {
    first_ = nb::borrow(array);
    framework_ = framework;
    location_ = *location;
  }
  if (location->is_host()) {
    uses_host_ = true;
  } else if (!framework.is(framework_)) {
    refuse_type(name, kind_of(array) + " and on a GPU",
                "must then be of the first array's library, which is " + kind_of(first_));
  } else {
    note_gpu(*location, name);
    // A new array is the current stream's own.
    if (access != Access::fill_new) {
      callers_gpu_arrays_.append(array);
    }
  }
  return tensors_.emplace_back(std::move(tensor));
}

void Exchange::note_gpu(Location gpu, std::string_view name) {
  if (!gpu_) {
    gpu_ = gpu;
    name_on_gpu_ = name;
  } else if (gpu != *gpu_) {
    refuse(name, "on " + gpu.name(), name_on_gpu_ + " is on " + gpu_->name());
  }
}

const Stream& Exchange::stream() {
  if (!stream_) {
    const nb::object current =
        gpu_ ? enter_python(framework_.attr("current_stream"), gpu_->cuda_index())
             : nb::object(nb::none());
    if (current.is_none()) {
      return stream_.emplace();
    }
    stream_owner_ = current[1];
    stream_.emplace(PyLong_AsVoidPtr(nb::int_(current[0]).ptr()));
  }
  return *stream_;
}

void Exchange::run(const Device& device, const Work& work) {
  if (gpu_ && *gpu_ != device.location()) {
    refuse(name_on_gpu_, "on " + gpu_->name(), "the work runs on " + device.name());
  }
  const Stream& queue = stream();
  const bool waits = uses_host_ || !stream_owner_;
  // What was queued before a failure uses the arrays too.
  std::exception_ptr failure;
  {
    const WithoutGil unlocked;
    try {
      work(queue);
    } catch (...) {
      failure = std::current_exception();
    }
    if (waits) {
      queue.synchronize(device);
    }
  }
  if (!waits) {
    enter_python(framework_.attr("hold"), callers_gpu_arrays_, stream_owner_);
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

void Exchange::run_on_host(const std::function<void()>& work) {
  // A batch may come here once for each item.
  handle_signals();
  const Stream& queue = stream();
  const WithoutGil unlocked;
  if (gpu_) {
    queue.synchronize(device_at(*gpu_));
  }
  work();
}

bool Exchange::has_mutable_arrays() const {
  return is_mutable(framework_);
}

nb::object Exchange::empty(std::span<const std::int64_t> shape, SampleType type) const {
  nb::list extents;
  for (const std::int64_t extent : shape) {
    extents.append(extent);
  }
  return enter_python(framework_.attr("empty"), first_, nb::tuple(extents), dtype_name(type));
}

nb::object Exchange::adopt(nb::handle result) const {
  return enter_python(framework_.attr("adopt"), first_, result,
                      dtype_name(nb::cast<Tensor>(result).dtype()).c_str());
}

}  // namespace haliflow::python
