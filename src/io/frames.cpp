#include "haliflow/frames.h"

#include <utility>
#include <vector>

#include "haliflow/io.h"
#include "src/io/fault.h"
#include "src/io/frame_folder.h"
#include "src/io/input_file.h"
#include "src/io/jpeg.h"
#include "src/io/netpbm.h"
#include "src/io/npy.h"
#include "src/io/png.h"
#include "src/io/tiff.h"
#include "src/io/video.h"

namespace haliflow {

namespace fs = std::filesystem;

class FrameReader::Source {
 public:
  virtual ~Source() = default;

  virtual Deferred next() = 0;
  virtual std::optional<std::int64_t> count() const = 0;
  virtual std::vector<fs::path> strays() const { return {}; }
};

namespace {

std::string in_quotes(const fs::path& path) {
  return io::on_one_line("'" + path.native() + "'");
}

class FolderSource final : public FrameReader::Source {
 public:
  FolderSource(fs::path folder, io::FrameNames names)
      : folder_(std::move(folder)), names_(std::move(names)) {}

  FrameReader::Deferred next() override {
    if (given_ == names_.frames.size()) {
      return {};
    }
    return [file = folder_ / names_.frames[given_++]] {
      return Frame{read_image(file), file.stem(), in_quotes(file)};
    };
  }

  std::optional<std::int64_t> count() const override { return names_.frames.size(); }

  std::vector<fs::path> strays() const override {
    std::vector<fs::path> files;
    for (const std::string& name : names_.strays) {
      files.push_back(folder_ / name);
    }
    return files;
  }

 private:
  fs::path folder_;
  io::FrameNames names_;
  std::size_t given_ = 0;
};

std::unique_ptr<io::ImageSequence> open_sequence(io::InputFile& file) {
  if (io::is_tiff(file.peek(4))) {
#ifdef HALIFLOW_WITH_TIFF
    return io::open_tiff_pages(file);
#else
    throw io::Fault("it is TIFF, which this build leaves out (HALIFLOW_WITH_TIFF)");
#endif
  }
#ifdef HALIFLOW_WITH_FFMPEG
  return io::open_video(file);
#else
  throw io::Fault(
      "it is not a folder or TIFF, and this build leaves out video (HALIFLOW_WITH_FFMPEG)");
#endif
}

class FileSource final : public FrameReader::Source {
 public:
  explicit FileSource(const fs::path& path)
      : path_(path), file_(path), images_(open_sequence(file_)) {}

  FrameReader::Deferred next() override {
    const std::string number = std::to_string(given_);
    const std::optional<Image> image =
        io::naming_file("read frame " + number + " of", path_, [&] { return images_->next(); });
    if (!image) {
      return {};
    }
    return [frame = Frame{*image, io::frame_number(given_++),
                          "frame " + number + " of " + in_quotes(path_)}] { return frame; };
  }

  std::optional<std::int64_t> count() const override { return images_->count(); }

 private:
  fs::path path_;
  io::InputFile file_;
  std::unique_ptr<io::ImageSequence> images_;
  std::int64_t given_ = 0;
};

/// FFmpeg would take it for a video, and lose its depth and orientation. The name tells JPEG from
/// Motion JPEG.
bool is_lone_image(const fs::path& path) {
  if (std::error_code unknown;
      !io::is_named_as_image(path) || !fs::is_regular_file(path, unknown)) {
    return false;
  }
  constexpr std::size_t kHeaderBytes = 1 << 16;
  const std::string start = io::InputFile(path).peek(kHeaderBytes);
  // An animation declares itself before its pixels.
  const bool is_still_png = io::is_png(start) && start.find("acTL") >= start.find("IDAT");
  return is_still_png || io::is_jpeg(start) || io::is_pnm(start) || io::is_pfm(start) ||
         io::is_npy(start);
}

std::unique_ptr<FrameReader::Source> open_source(const fs::path& path) {
  // What cannot be examined cannot be opened either, and that gives the cause.
  if (std::error_code unknown; fs::is_directory(path, unknown)) {
    return std::make_unique<FolderSource>(path, io::frame_names(path));
  }
  if (is_lone_image(path)) {
    return std::make_unique<FolderSource>(path.parent_path(),
                                          io::FrameNames{{path.filename()}, {}});
  }
  return std::make_unique<FileSource>(path);
}

std::string size_of(const ImageFormat& format) {
  return std::to_string(format.width) + "x" + std::to_string(format.height);
}

}  // namespace

FrameReader::FrameReader(const fs::path& path, SizeRule allows_size)
    : source_(io::naming_file("read", path, [&] { return open_source(path); })),
      allows_size_(std::move(allows_size)) {
  const Deferred first = source_->next();
  if (!first) {
    throw io::file_error("read", path, "it has no frames");
  }
  format_ = first_.emplace(first()).image.format();
}

FrameReader::FrameReader(FrameReader&&) noexcept = default;
FrameReader& FrameReader::operator=(FrameReader&&) noexcept = default;
FrameReader::~FrameReader() = default;

std::optional<std::int64_t> FrameReader::count() const {
  return source_->count();
}

std::vector<fs::path> FrameReader::strays() const {
  return source_->strays();
}

std::optional<Frame> FrameReader::next() {
  const Deferred read = defer_next();
  return read ? std::optional(read()) : std::nullopt;
}

FrameReader::Deferred FrameReader::defer_next() {
  if (first_) {
    return [frame = *std::exchange(first_, std::nullopt)] { return frame; };
  }
  Deferred read = source_->next();
  if (!read) {
    return {};
  }
  return [read = std::move(read), first = format_, allows_size = allows_size_] {
    Frame frame = read();
    if ((frame.image.width() != first.width || frame.image.height() != first.height) &&
        !(allows_size && allows_size(first, frame.image.format()))) {
      throw FileError(frame.description + " is " + size_of(frame.image.format()) +
                      ", but the first frame is " + size_of(first));
    }
    return frame;
  };
}

}  // namespace haliflow
