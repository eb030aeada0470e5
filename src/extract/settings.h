#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "haliflow/flow_options.h"

namespace haliflow::extract {

/// `csv` keeps only the statistics of the flow.
enum class SaveType { jpg, png, h5, flo, npy, csv };
inline constexpr std::array<std::string_view, 6> kSaveTypeNames = {"jpg", "png", "h5",
                                                                   "flo", "npy", "csv"};

inline std::string to_string(SaveType type) {
  return std::string(kSaveTypeNames.at(static_cast<int>(type)));
}

/// What is made of each clip.
struct Settings {
  /// Flow leads from frame i to frame i + step. 0 writes the frames themselves, as JPEG.
  int step = 0;
  /// Flow in JPEG files is clipped to plus or minus this.
  double bound = 32;
  /// One alone keeps the aspect.
  int new_width = 0;
  int new_height = 0;
  /// Shrinks the shorter side to this.
  int new_short = 0;
  SaveType save_type = SaveType::jpg;
  /// Whether to write the statistics of each pair too.
  bool statistics = false;
  /// White in 16-bit and float frames that are written as JPEG; 0 finds it in each clip.
  double full_scale = 0;
  FlowOptions flow;
  /// The solver's options as flags, each after a space, for telling whether they changed.
  std::string method;

  /// Throws InvalidArgument, also for a save type that the build leaves out.
  void validate() const;
  bool writes_statistics() const { return statistics || save_type == SaveType::csv; }
  /// Each kind of file that is written.
  std::vector<SaveType> written_types() const;
  /// `frame` at the size of the output. Throws InvalidArgument if that is too large.
  ImageFormat resized(ImageFormat frame) const;
};

}  // namespace haliflow::extract
