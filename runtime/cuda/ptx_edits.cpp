#include "runtime/cuda/ptx_edits.h"

#include <string_view>
#include <utility>

#include "haliflow/error.h"

namespace haliflow::runtime {
namespace {

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

}  // namespace

std::string with_early_start(std::string ptx) {
  // The first version and the first target that have the wait.
  const std::size_t version = ptx.find(' ', ptx.find(".version")) + 1;
  ptx.replace(version, ptx.find('\n', version) - version, "7.8");
  ptx = replaced(std::move(ptx), "sm_70", "sm_90");
  constexpr std::string_view kEntry = "\n.visible .entry ";
  if (!ptx.contains(kEntry)) {
    throw DeviceError("a kernel's PTX has no entry to put the wait in");
  }
  for (std::size_t at = 0; (at = ptx.find(kEntry, at)) != std::string::npos;) {
    at = ptx.find('{', at) + 1;
    ptx.insert(at, "\n\tgriddepcontrol.wait;");
  }
  // The compiler may move loads of memory that it takes for constant to before the wait.
  return replaced(std::move(ptx), "ld.global.nc", "ld.global");
}

std::string with_global_exchanges(std::string ptx) {
  return replaced(std::move(ptx), "atom.sys.exch", "atom.global.exch");
}

}  // namespace haliflow::runtime
