// haliflow-scene FOLDER: writes a generated pair and its true flow.

#include <filesystem>
#include <iostream>

#include "haliflow/io.h"
#include "tools/scenes/scene.h"

int main(int argc, char** argv) try {
  if (argc != 2 || argv[1][0] == '-') {
    std::cerr << "usage: haliflow-scene FOLDER (writes first.png, second.png and truth.flo)\n";
    return 2;
  }
  const std::filesystem::path folder = argv[1];
  const auto pair = haliflow::scenes::render(haliflow::scenes::typical_scene(640, 480));
  std::filesystem::create_directories(folder);
  haliflow::write_image(folder / "first.png", pair.first);
  haliflow::write_image(folder / "second.png", pair.second);
  haliflow::write_flow(folder / "truth.flo", pair.truth);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "haliflow-scene: " << error.what() << '\n';
  return 1;
}
