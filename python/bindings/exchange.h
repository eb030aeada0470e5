#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "python/bindings/framework.h"

namespace haliflow::python {

using Tensor = nb::ndarray<nb::ro>;

/// Nothing for a device that is neither the CPU nor CUDA's.
std::optional<Location> location_of(const Tensor& tensor);

/// Borrows one call's arrays through DLPack, and orders work on them. The first array's library
/// gives the stream and the results. It needs the GIL.
class Exchange {
 public:
  using Work = std::function<void(const Stream&)>;

  /// Of the first array.
  Location location() const { return location_; }
  /// The library's current stream, or else the default one. Valid once all arrays are imported.
  const Stream& stream();
  /// What keeps that alive, if anything.
  const nb::object& stream_owner() const { return stream_owner_; }

  /// Calls `work` without the GIL. It waits for the device, unless the library orders all later
  /// uses of the arrays after it.
  void run(const Device& device, const Work& work);
  /// Likewise, for work on the host, once the arrays are ready.
  void run_on_host(const std::function<void()>& work);

 protected:
  enum class Access { read, write, fill_new };

  Tensor import(nb::handle array, std::string_view name, Access access);
  bool uses_host() const { return uses_host_; }

  // As in _frameworks.py.
  bool has_mutable_arrays() const;
  nb::object empty(std::span<const std::int64_t> shape, SampleType type) const;
  nb::object adopt(nb::handle result) const;

 private:
  void note_gpu(Location gpu, std::string_view name);

  nb::object first_;
  nb::object framework_;
  Location location_ = Location::host();
  bool uses_host_ = false;
  std::optional<Location> gpu_;
  std::string name_on_gpu_;
  /// They keep the pixels alive, whatever other threads do.
  std::vector<Tensor> tensors_;
  nb::list callers_gpu_arrays_;
  std::optional<Stream> stream_;
  nb::object stream_owner_;
};

}  // namespace haliflow::python
