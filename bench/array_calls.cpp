#include "bench/array_calls.h"

#include <changed_pixels.h>

#include <algorithm>

namespace haliflow::bench {
namespace {

using enum SampleType;

constexpr ArrayKind kMask{u8};
constexpr ArrayKind kFlow{.type = f32, .channels = Channels::uv, .largest = 3};
constexpr ArrayKind kColour{u8, Channels::rgb};

/// The solvers' filters round differently on each device.
ArrayCall rounded(ArrayCall call) {
  call.tolerance = 0.02;
  return call;
}

ArrayKind numbers(int count) {
  return {f64, Channels::grey, count, 1};
}

void add_elementwise(std::vector<ArrayCall>& calls, const ArrayKind& kind) {
  using Method =
      void (ArrayOps::*)(const Operand&, const Operand&, const MutableImageView&, const Mask&);
  const std::vector<std::pair<std::string, Method>> methods = {
      {"add", &ArrayOps::add},           {"subtract", &ArrayOps::subtract},
      {"multiply", &ArrayOps::multiply}, {"absdiff", &ArrayOps::absdiff},
      {"min", &ArrayOps::min},           {"max", &ArrayOps::max}};
  for (const auto& entry : methods) {
    const Method method = entry.second;
    calls.push_back({entry.first, {kind, kind}, {kind}, [=](ArrayOps& ops, const Arrays& a) {
                       (ops.*method)(a.in[0], a.in[1], a.out[0], {});
                     }});
    calls.push_back({entry.first + "_scalar", {kind}, {kind}, [=](ArrayOps& ops, const Arrays& a) {
                       (ops.*method)(a.in[0], 3, a.out[0], {});
                     }});
  }
  const ArrayKind masks{u8, kind.channels};
  calls.push_back({"compare", {kind, kind}, {masks}, [](ArrayOps& ops, const Arrays& a) {
                     ops.compare(a.in[0], Relation::greater, a.in[1], a.out[0]);
                   }});
  calls.push_back({"compare_scalar", {kind}, {masks}, [](ArrayOps& ops, const Arrays& a) {
                     ops.compare(a.in[0], Relation::greater, 50, a.out[0]);
                   }});
  calls.push_back({"in_range", {kind}, {kMask}, [](ArrayOps& ops, const Arrays& a) {
                     ops.in_range(a.in[0], 20, 90, a.out[0]);
                   }});
  calls.push_back({"convert",
                   {kind},
                   {{kind.type == f32 ? u8 : f32, kind.channels}},
                   [](ArrayOps& ops, const Arrays& a) { ops.convert(a.in[0], a.out[0], 0.5, 1); }});
}

void add_reductions(std::vector<ArrayCall>& calls, const ArrayKind& kind) {
  const ArrayKind sums = numbers(channel_count(kind.channels));
  calls.push_back({"sum", {kind}, {sums}, [](ArrayOps& ops, const Arrays& a) {
                     ops.enqueue_sum(a.in[0], a.out[0]);
                   }});
  if (kind.channels != Channels::grey) {
    return;
  }
  for (const auto& entry : {std::pair("l1", Norm::l1), std::pair("l2", Norm::l2),
                            std::pair("infinity", Norm::infinity)}) {
    const Norm norm = entry.second;
    calls.push_back(
        {std::string("norm_") + entry.first, {kind}, {sums}, [=](ArrayOps& ops, const Arrays& a) {
           ops.enqueue_norm(a.in[0], norm, a.out[0]);
         }});
    calls.push_back({std::string("distance_") + entry.first,
                     {kind, kind},
                     {sums},
                     [=](ArrayOps& ops, const Arrays& a) {
                       ops.enqueue_distance(a.in[0], a.in[1], norm, a.out[0]);
                     }});
  }
  calls.push_back({"count_non_zeros", {kind}, {sums}, [](ArrayOps& ops, const Arrays& a) {
                     ops.enqueue_count_non_zeros(a.in[0], a.out[0]);
                   }});
  calls.push_back({"min_max_loc", {kind}, {numbers(6)}, [](ArrayOps& ops, const Arrays& a) {
                     ops.enqueue_extremes(a.in[0], a.out[0]);
                   }});
}

void add_mixing(std::vector<ArrayCall>& calls, const ArrayKind& kind) {
  calls.push_back(
      {"blend_linear", {kind, kind, {f32}, {f32}}, {kind}, [](ArrayOps& ops, const Arrays& a) {
         ops.blend(a.in[0], a.in[1], a.in[2], a.in[3], a.out[0]);
       }});
  calls.push_back(
      {"accumulate_weighted",
       {kind},
       {{f32, kind.channels}},
       [](ArrayOps& ops, const Arrays& a) { ops.accumulate_weighted(a.in[0], 0.25, a.out[0]); },
       true});
  calls.push_back({"laplacian3", {kind}, {kind}, [](ArrayOps& ops, const Arrays& a) {
                     ops.laplacian(a.in[0], a.out[0], 3);
                   }});
  calls.push_back(rounded({"gaussian_blur", {kind}, {kind}, [](ArrayOps& ops, const Arrays& a) {
                             ops.gaussian_blur(a.in[0], a.out[0], 2, 13);
                           }}));
  calls.push_back(rounded({"box_filter", {kind}, {kind}, [](ArrayOps& ops, const Arrays& a) {
                             ops.box_filter(a.in[0], a.out[0], 13);
                           }}));
  calls.push_back(rounded({"resize",
                           {kind},
                           {{kind.type, kind.channels, 0, 0, 0.75}},
                           [](ArrayOps& ops, const Arrays& a) { ops.resize(a.in[0], a.out[0]); }}));
}

void add_relatives(std::vector<ArrayCall>& calls, const ArrayKind& kind) {
  const ArrayKind sums = numbers(channel_count(kind.channels));
  const ArrayKind totals{f32, kind.channels};
  calls.push_back({"absolute_sum", {kind}, {sums}, [](ArrayOps& ops, const Arrays& a) {
                     ops.enqueue_absolute_sum(a.in[0], a.out[0]);
                   }});
  calls.push_back({"squared_sum", {kind}, {sums}, [](ArrayOps& ops, const Arrays& a) {
                     ops.enqueue_squared_sum(a.in[0], a.out[0]);
                   }});
  calls.push_back(
      {"reduce_to_row", {kind}, {{f32, kind.channels, 0, 1}}, [](ArrayOps& ops, const Arrays& a) {
         ops.reduce_to_row(a.in[0], Reduction::sum, a.out[0]);
       }});
  calls.push_back({"reduce_to_column",
                   {kind},
                   {{f32, kind.channels, 1, 0}},
                   [](ArrayOps& ops, const Arrays& a) {
                     ops.reduce_to_column(a.in[0], Reduction::sum, a.out[0]);
                   }});
  calls.push_back({"accumulate",
                   {kind},
                   {totals},
                   [](ArrayOps& ops, const Arrays& a) { ops.accumulate(a.in[0], a.out[0]); },
                   true});
  calls.push_back({"accumulate_square",
                   {kind},
                   {totals},
                   [](ArrayOps& ops, const Arrays& a) { ops.accumulate_square(a.in[0], a.out[0]); },
                   true});
  calls.push_back(
      {"accumulate_product",
       {kind, kind},
       {totals},
       [](ArrayOps& ops, const Arrays& a) { ops.accumulate_product(a.in[0], a.in[1], a.out[0]); },
       true});
  calls.push_back({"warp", {kind, kFlow}, {kind}, [](Operators& ops, const Arrays& a) {
                     ops.warper.enqueue_warp(a.in[0], a.in[1], a.out[0], ops.stream);
                   }});
}

}  // namespace

double Arrays::bytes() const {
  double total = 0;
  const auto add = [&](const ImageView& view) {
    total += static_cast<double>(view.strides().pixel) * view.width() * view.height();
  };
  std::ranges::for_each(in, add);
  std::ranges::for_each(out, add);
  return total;
}

std::vector<ArrayCall> standard_array_calls() {
  std::vector<ArrayCall> calls;
  for (const ArrayKind& kind : {ArrayKind{u8}, {s8}, {u16}, {s16}, {s32}, {f32}, {f64}, kColour}) {
    add_elementwise(calls, kind);
    add_reductions(calls, kind);
  }
  for (const ArrayKind& kind : {ArrayKind{u8}, {f32}, kColour}) {
    add_mixing(calls, kind);
  }
  const ArrayKind complex{f32, Channels::uv};
  calls.push_back(
      {"mul_spectrums", {complex, complex}, {complex}, [](ArrayOps& ops, const Arrays& a) {
         ops.multiply_spectra(a.in[0], a.in[1], a.out[0]);
       }});
  calls.push_back({"split", {kColour}, {kMask, kMask, kMask}, [](ArrayOps& ops, const Arrays& a) {
                     ops.split(a.in[0], a.out);
                   }});
  calls.push_back({"merge", {kMask, kMask, kMask}, {kColour}, [](ArrayOps& ops, const Arrays& a) {
                     ops.merge(a.in, a.out[0]);
                   }});
  calls.push_back(
      {"changed_fused", {kMask, kMask}, {numbers(1)}, [](ArrayOps& ops, const Arrays& a) {
         ops.apply(changed_pixels, a.in[0], a.in[1], a.out[0], {25});
       }});
  calls.push_back(
      {"changed_chain", {kMask, kMask}, {numbers(1), kMask}, [](ArrayOps& ops, const Arrays& a) {
         ops.absdiff(a.in[0], a.in[1], a.out[1]);
         ops.compare(a.out[1], Relation::greater, 25, a.out[1]);
         ops.enqueue_count_non_zeros(a.out[1], a.out[0]);
       }});
  return calls;
}

std::vector<ArrayCall> all_array_calls() {
  std::vector<ArrayCall> calls = standard_array_calls();
  for (const ArrayKind& kind : {ArrayKind{u8}, {f32}, kColour}) {
    add_relatives(calls, kind);
  }
  calls.push_back(
      {"consistency_mask", {kFlow, kFlow}, {kMask}, [](Operators& ops, const Arrays& a) {
         ops.warper.enqueue_consistency_mask(a.in[0], a.in[1], a.out[0], ops.stream);
       }});
  return calls;
}

}  // namespace haliflow::bench
