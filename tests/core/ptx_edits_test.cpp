#include "runtime/cuda/ptx_edits.h"

#include <gtest/gtest.h>

#include "haliflow/error.h"

namespace haliflow::runtime {
namespace {

TEST(PtxEdits, ExchangesNameGlobalMemoryAndOtherAtomicsStay) {
  EXPECT_EQ(
      with_global_exchanges("atom.sys.exch.b64 a; atom.shared.add.u32 b; atom.sys.exch.b64 c;"),
      "atom.global.exch.b64 a; atom.shared.add.u32 b; atom.global.exch.b64 c;");
}

TEST(PtxEdits, AKernelThatStartsEarlyWaitsBeforeItLoads) {
  EXPECT_EQ(with_early_start(
                ".version 6.0\n.target sm_70\n.address_size 64\n"
                ".visible .entry a(.param .u64 p)\n{\n\tld.global.nc.v2.b32 {%r1, %r2}, [p];\n}\n"
                ".visible .entry b()\n{\n\tld.global.nc.b8 %rs1, [q];\n}\n"),
            ".version 7.8\n.target sm_90\n.address_size 64\n"
            ".visible .entry a(.param .u64 p)\n{\n\tgriddepcontrol.wait;\n\tld.global.v2.b32 {%r1, "
            "%r2}, [p];\n}\n"
            ".visible .entry b()\n{\n\tgriddepcontrol.wait;\n\tld.global.b8 %rs1, [q];\n}\n");
}

TEST(PtxEdits, ACommentIsNotAKernel) {
  EXPECT_EQ(
      with_early_start(".version 6.0\n.visible .entry a()\n{\n\tret; // %counts.entry.x\n}\n"),
      ".version 7.8\n.visible .entry a()\n{\n\tgriddepcontrol.wait;\n\tret; // "
      "%counts.entry.x\n}\n");
  EXPECT_THROW(with_early_start(".version 6.0\n// .visible .entry a()\n"), DeviceError);
}

}  // namespace
}  // namespace haliflow::runtime
