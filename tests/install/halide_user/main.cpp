// halide_user FIRST SECOND OUT.flo: runs Halide ahead of time and just in time, then finds flow.

#include <Halide.h>
#include <haliflow/haliflow.h>

#include <iostream>

extern "C" int doubled(halide_buffer_t* input, halide_buffer_t* output);

namespace {

int errors_heard = 0;

void require(bool holds, const char* failure) {
  if (!holds) {
    throw std::runtime_error(failure);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  require(argc == 4, "usage: halide_user FIRST SECOND OUT.flo");

  const Halide::Var x("x");
  Halide::Func squares("squares");
  squares(x) = x * x;
  Halide::Buffer<int> input = squares.parallel(x).realize({100});
  require(input(9) == 81, "the just-in-time pipeline is wrong");

  Halide::Buffer<int> output(100);
  require(doubled(input.raw_buffer(), output.raw_buffer()) == 0 && output(9) == 162,
          "the ahead-of-time pipeline is wrong");

  halide_set_error_handler([](void*, const char*) { ++errors_heard; });
  Halide::Buffer<int> too_long(101);
  require(doubled(input.raw_buffer(), too_long.raw_buffer()) != 0 && errors_heard == 1,
          "the application's error handler was not called");

  // Nor may haliflow's kernels use the application's runtime.
  halide_set_custom_do_par_for([](void*, halide_task_t, int, int, uint8_t*) { return -1; });
  haliflow::TvL1 solver(haliflow::Device::best());
  haliflow::write_flow(
      argv[3], solver.compute(haliflow::read_image(argv[1]), haliflow::read_image(argv[2])));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
