// haliflow-example-fusion FIRST SECOND OUT.png: counts the samples that differ by more than 25
// between two 8-bit images, and writes their mean.

#include <changed_pixels.h>
#include <faded.h>
#include <haliflow/haliflow.h>

#include <iostream>

namespace hf = haliflow;

int main(int argc, char** argv) try {
  if (argc != 4) {
    std::cerr << "usage: haliflow-example-fusion FIRST SECOND OUT.png\n";
    return 2;
  }
  hf::ArrayOps ops(hf::Device::best());
  const hf::Location location = ops.device().location();
  const hf::Image first(hf::read_image(argv[1]), location);
  const hf::Image second(hf::read_image(argv[2]), location);
  std::cout << ops.sum(changed_pixels, first, second, {25})[0] << " changed in the first channel\n";

  const hf::Image mean(first.format(), location);
  ops.apply(faded, first, second, mean, {0.5});
  hf::write_image(argv[3], mean);
  return 0;
} catch (const hf::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
