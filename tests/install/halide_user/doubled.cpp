#include <Halide.h>

namespace {

class Doubled : public Halide::Generator<Doubled> {
 public:
  Input<Buffer<int, 1>> input{"input"};
  Output<Buffer<int, 1>> output{"output"};

  void generate() {
    Var x("x");
    output(x) = 2 * input(x);
    // This needs Halide's own thread pool, which haliflow replaces for its kernels.
    output.parallel(x);
  }
};

}  // namespace

HALIDE_REGISTER_GENERATOR(Doubled, doubled)
