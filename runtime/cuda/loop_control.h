#pragma once

namespace haliflow::runtime {

/// Ends a trip of a graph's WHILE node, as Queue::repeat does on the host: it decides whether
/// another follows, and resets the LoopState. Halide cannot set a graph's condition, and the PTX of
/// a current nvcc is too new for the oldest supported driver.
inline constexpr char kLoopControlEntry[] = "end_trip";
inline constexpr char kLoopControlPtx[] = R"(
.version 6.0
.target sm_70
.address_size 64

.extern .func cudaGraphSetConditional(.param .b64 handle, .param .b32 value);

.visible .entry end_trip(.param .u64 condition, .param .u64 loop_state, .param .s64 stop_residual,
                         .param .s64 steps_per_trip, .param .s64 max_steps)
{
  .reg .b64 %condition, %state, %stop, %per_trip, %max, %done, %residual;
  .reg .b32 %value;
  .reg .pred %again;
  ld.param.u64 %condition, [condition];
  ld.param.u64 %state, [loop_state];
  ld.param.s64 %stop, [stop_residual];
  ld.param.s64 %per_trip, [steps_per_trip];
  ld.param.s64 %max, [max_steps];
  ld.global.s64 %done, [%state];
  ld.global.s64 %residual, [%state+16];

  add.s64 %done, %done, %per_trip;
  setp.gt.s64 %again, %residual, %stop;
  setp.lt.and.s64 %again, %done, %max, %again;
  selp.s64 %done, %done, 0, %again;
  st.global.s64 [%state], %done;
  st.global.s64 [%state+8], 0;
  st.global.s64 [%state+16], 0;

  selp.u32 %value, 1, 0, %again;
  {
    .param .b64 handle;
    .param .b32 value;
    st.param.b64 [handle], %condition;
    st.param.b32 [value], %value;
    call.uni cudaGraphSetConditional, (handle, value);
  }
  ret;
}
)";

}  // namespace haliflow::runtime
