// libFuzzer's entry points, for the parser that HALIFLOW_FUZZ names. It works in the current
// folder, where it first fills `corpus` with seeds. See tools/fuzz.

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string_view>

#include "tests/fuzz/parsers.h"

namespace {

namespace fs = std::filesystem;
namespace fuzz = haliflow::fuzz;

const fuzz::Parser& chosen_parser() {
  const char* name = std::getenv("HALIFLOW_FUZZ");
  for (const fuzz::Parser& parser : fuzz::parsers()) {
    if (name != nullptr && std::string_view(name) == parser.name) {
      return parser;
    }
  }
  std::fputs("HALIFLOW_FUZZ must name a parser of tests/fuzz/parsers.cpp\n", stderr);
  std::exit(2);
}

void save(const fs::path& file, std::string_view bytes) {
  fs::remove(file);  // Some file systems wait for the disk when a file is overwritten.
  std::ofstream stream;
  stream.exceptions(std::ios::failbit | std::ios::badbit);
  stream.open(file, std::ios::binary);
  stream << bytes << std::flush;
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const fuzz::Parser& parser = chosen_parser();
  fs::create_directory("corpus");
  for (int seed = 0; seed < 100; ++seed) {
    fuzz::Random random(seed);
    save("corpus/seed" + std::to_string(seed), parser.make_sample(random).bytes);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  save(fuzz::kInputName, {reinterpret_cast<const char*>(data), size});
  fuzz::try_to_read(chosen_parser(), fuzz::kInputName);
  return 0;
}
