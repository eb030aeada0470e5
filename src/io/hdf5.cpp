#include "src/io/hdf5.h"

#include <hdf5.h>

#include <array>
#include <cerrno>
#include <mutex>
#include <utility>

#include "src/io/fault.h"

namespace haliflow::io {
namespace {

/// While one lives, this thread alone uses HDF5, which is seldom built for threads, and it prints
/// no errors.
class Turn {
 public:
  Turn() : lock_(mutex()) {
    // Its exit handler crashes on a file that could not be closed, as on a full disk.
    H5dont_atexit();
    H5Eget_auto2(H5E_DEFAULT, &printer_, &printer_data_);
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    errno = 0;
  }
  ~Turn() {
    H5Eclear2(H5E_DEFAULT);  // A thread that ends would leak its messages.
    H5Eset_auto2(H5E_DEFAULT, printer_, printer_data_);
  }

 private:
  static std::mutex& mutex() {
    static std::mutex only;
    return only;
  }

  std::lock_guard<std::mutex> lock_;
  H5E_auto2_t printer_ = nullptr;
  void* printer_data_ = nullptr;
};

hid_t checked(hid_t result) {
  if (result < 0) {
    throw errno != 0 ? system_fault() : Fault("the HDF5 library failed");
  }
  return result;
}

class Handle {
 public:
  explicit Handle(hid_t id) : id_(checked(id)) {}
  Handle(Handle&&) = delete;
  ~Handle() { H5Idec_ref(id_); }

  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

/// Times in the file would make each run's bytes differ.
void omit_times(hid_t creation) {
  checked(H5Pset_obj_track_times(creation, false));
}

/// Nothing is read back, and the default cache would grow by tens of megabytes for each file.
void shrink_cache(hid_t access) {
  // The oldest format keeps all names in one block, which would outgrow the cache.
  checked(H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18));
  H5AC_cache_config_t cache{};
  cache.version = H5AC__CURR_CACHE_CONFIG_VERSION;
  checked(H5Pget_mdc_config(access, &cache));
  cache.initial_size = cache.min_size = cache.max_size = std::size_t{1} << 19;
  checked(H5Pset_mdc_config(access, &cache));
}

}  // namespace

Hdf5Writer::Hdf5Writer(StagedFile& file) : file_(file) {
  file.close();
  naming_file("write", file.path(), [&] {
    const Turn turn;
    const Handle creation(H5Pcreate(H5P_FILE_CREATE));
    const Handle access(H5Pcreate(H5P_FILE_ACCESS));
    omit_times(creation);
    shrink_cache(access);
    // Nobody else knows the temporary, and clusters' file systems often refuse locks.
    checked(H5Pset_file_locking(access, false, true));
    // Without this buffer, a write fails in H5Dwrite and not when its data set is closed.
    checked(H5Pset_sieve_buf_size(access, 0));
    id_ = checked(H5Fcreate(file.temporary().c_str(), H5F_ACC_TRUNC, creation, access));
  });
}

Hdf5Writer::~Hdf5Writer() {
  if (id_ >= 0) {
    const Turn turn;
    H5Fclose(id_);
  }
}

void Hdf5Writer::add(const std::string& name, const Image& plane) {
  naming_file("write", file_.path(), [&] {
    const Turn turn;
    const std::array<hsize_t, 2> shape = {static_cast<hsize_t>(plane.height()),
                                          static_cast<hsize_t>(plane.width())};
    const Handle space(H5Screate_simple(shape.size(), shape.data(), nullptr));
    const Handle creation(H5Pcreate(H5P_DATASET_CREATE));
    omit_times(creation);
    const Handle data(
        H5Dcreate2(id_, name.c_str(), H5T_IEEE_F32LE, space, H5P_DEFAULT, creation, H5P_DEFAULT));
    checked(H5Dwrite(data, H5T_NATIVE_FLOAT, H5S_ALL, H5S_ALL, H5P_DEFAULT, plane.data()));
  });
}

void Hdf5Writer::close() {
  naming_file("write", file_.path(), [&] {
    const Turn turn;
    checked(H5Fclose(std::exchange(id_, -1)));
  });
}

}  // namespace haliflow::io
