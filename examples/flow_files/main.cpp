// haliflow-example-flow-files FIRST SECOND OUT.flo: the flow between two image files.

#include <haliflow/haliflow.h>

#include <iostream>

namespace hf = haliflow;

int main(int argc, char** argv) try {
  if (argc != 4) {
    std::cerr << "usage: haliflow-example-flow-files FIRST SECOND OUT.flo\n";
    return 2;
  }
  hf::TvL1 solver(hf::Device::best());
  const hf::Image flow = solver.compute(hf::read_image(argv[1]), hf::read_image(argv[2]));
  hf::write_flow(argv[3], flow);
  return 0;
} catch (const hf::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
