// haliflow-scene [--landscape] FOLDER: writes a generated pair and its true flow.

#include <filesystem>
#include <iostream>
#include <string>

#include "haliflow/io.h"
#include "tools/scenes/landscape.h"
#include "tools/scenes/scene.h"

namespace haliflow::scenes {
namespace {

namespace fs = std::filesystem;

void write_pair(const fs::path& folder, const Pair& pair) {
  fs::create_directories(folder);
  write_image(folder / "first.png", pair.first);
  write_image(folder / "second.png", pair.second);
  write_flow(folder / "truth.flo", pair.truth);
}

/// The inputs of the manual's examples.
void write_landscape(const fs::path& folder) {
  const Image first = landscape(0, Eye::left);
  write_pair(folder, {first, landscape(1, Eye::left), landscape_flow()});
  write_image(folder / "left.png", first);
  write_image(folder / "right.png", landscape(0, Eye::right));

  // A camera with a quarter of the resolution pans and shakes.
  constexpr int kFrames = 13;
  constexpr int kMargin = 16;
  fs::create_directories(folder / "clip");
  for (int frame = 0; frame < kFrames; ++frame) {
    const ImageView seen = first.crop(frame, (frame * 3 + frame / 4) % 8, first.width() - kMargin,
                                      first.height() - kMargin);
    write_image(folder / "clip" / (std::to_string(frame) + ".png"), averaged(seen, 4));
  }
}

}  // namespace
}  // namespace haliflow::scenes

int main(int argc, char** argv) try {
  using namespace haliflow::scenes;
  if (argc == 3 && argv[1] == std::string("--landscape")) {
    write_landscape(argv[2]);
  } else if (argc == 2 && argv[1][0] != '-') {
    write_pair(argv[1], render(typical_scene(640, 480)));
  } else {
    std::cerr << "usage: haliflow-scene [--landscape] FOLDER\n"
                 "Writes first.png, second.png and truth.flo. The landscape is in colour, and\n"
                 "also has left.png, right.png and the frames of clip/.\n";
    return 2;
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << "haliflow-scene: " << error.what() << '\n';
  return 1;
}
