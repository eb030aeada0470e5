// Element-wise operations, of an image with an image or a scalar.

#include <cmath>

#include "src/array/scalars.h"
#include "src/overlap.h"
#include "src/rules.h"

namespace haliflow {
namespace {

using array::Launcher;
using array::MapArguments;
using array::Operation;

/// Returns the first that is an image.
const ImageView& check_operands(const Launcher& launcher, const Operand& a, const Operand& b) {
  const ImageView* first = a.image() != nullptr ? a.image() : b.image();
  require(first != nullptr, "each operand", "a scalar", "one must be an image");
  launcher.check(*first, "the first image");
  if (const Scalar* scalar = a.scalar() != nullptr ? a.scalar() : b.scalar()) {
    array::check_scalar(*scalar, *first);
  } else {
    launcher.check_like(*b.image(), "the second image", *first);
  }
  return *first;
}

void check_operand_overlap(const ImageView& out, const Operand& operand) {
  if (operand.image() != nullptr) {
    check_overlap(out, *operand.image());
  }
}

/// How an operation is done with a scalar in place of one image.
struct WithScalar {
  Operation operation;
  int flags = 0;
  double sign = 1;
};

void combine(Launcher& launcher, Operation with_image, const WithScalar& with_scalar,
             const Operand& a, const Operand& b, const MutableImageView& out, const Mask& mask) {
  const ImageView& first = check_operands(launcher, a, b);
  launcher.check_output(out, first, mask);
  check_operand_overlap(out, b);
  // Saturating to a type that holds the output's does no harm.
  const SampleType type = array::holding(first.type(), out.type());
  launcher.run([&] {
    launcher.write(out, type, mask, [&](const MutableImageView& result) {
      if (const Scalar* scalar = a.scalar() != nullptr ? a.scalar() : b.scalar()) {
        const MapArguments arguments = array::scalar_arguments(with_scalar.operation, *scalar, type,
                                                               with_scalar.flags, with_scalar.sign);
        launcher.map(with_scalar.operation, {launcher.as_type(first, type)}, result, arguments);
      } else {
        launcher.map(with_image,
                     {launcher.as_type(first, type), launcher.as_type(*b.image(), type)}, result);
      }
    });
  });
}

/// `relation` is none of the two that take a greater first operand.
MapArguments comparison_with(const Scalar& scalar, Relation relation, bool is_second,
                             SampleType type) {
  if (relation == Relation::equal || relation == Relation::not_equal) {
    MapArguments arguments = array::range_arguments({scalar}, {scalar}, type);
    arguments.flags = relation == Relation::equal ? 0 : 255;
    return arguments;
  }
  const array::Bound bound{scalar, relation == Relation::less};
  return is_second ? array::range_arguments({-INFINITY}, bound, type)
                   : array::range_arguments(bound, {INFINITY}, type);
}

void compare_checked(Launcher& launcher, const Operand& a, Relation relation, const Operand& b,
                     const MutableImageView& out) {
  using enum Relation;
  if (relation == greater || relation == greater_or_equal) {
    compare_checked(launcher, b, relation == greater ? less : less_or_equal, a, out);
  } else if (a.image() != nullptr && b.image() != nullptr) {
    using enum array::Order;
    constexpr std::array<int, 4> kAccepted = {kEqual, kLess | kGreaterOrUnordered, kLess,
                                              kLess | kEqual};
    launcher.map(Operation::compare, {*a.image(), *b.image()}, out,
                 {.flags = kAccepted.at(static_cast<std::size_t>(relation))});
  } else {
    const bool is_second = b.scalar() != nullptr;
    const ImageView& image = is_second ? *a.image() : *b.image();
    launcher.map(
        Operation::inside, {image}, out,
        comparison_with(is_second ? *b.scalar() : *a.scalar(), relation, is_second, image.type()));
  }
}

void within_scalars(Launcher& launcher, const ImageView& image, const Scalar& least,
                    const Scalar& most, const MutableImageView& out) {
  MapArguments arguments = array::range_arguments({least}, {most}, image.type());
  arguments.channels = channel_count(image.channels());
  arguments.is_uniform = true;
  launcher.map(arguments.channels == 1 ? Operation::inside : Operation::in_range, {image}, out,
               arguments);
}

/// For each channel.
void within_images(Launcher& launcher, const ImageView& image, const Operand& least,
                   const Operand& most, const MutableImageView& out) {
  if (least.image() != nullptr && most.image() != nullptr) {
    launcher.map(Operation::between, {image, *least.image(), *most.image()}, out);
    return;
  }
  const auto at_most = [&](const Operand& low, const Operand& high) {
    const MutableImageView holds = launcher.temporary(image.format(), SampleType::u8);
    compare_checked(launcher, low, Relation::less_or_equal, high, holds);
    return holds;
  };
  launcher.map(Operation::min, {at_most(least, image), at_most(image, most)}, out);
}

}  // namespace

void ArrayOps::add(const Operand& a, const Operand& b, const MutableImageView& out,
                   const Mask& mask) {
  combine(*launcher_, Operation::add, {Operation::offset}, a, b, out, mask);
}

void ArrayOps::subtract(const Operand& a, const Operand& b, const MutableImageView& out,
                        const Mask& mask) {
  const WithScalar with_scalar = a.scalar() != nullptr
                                     ? WithScalar{Operation::offset, array::kNegates}
                                     : WithScalar{Operation::offset, 0, -1};
  combine(*launcher_, Operation::subtract, with_scalar, a, b, out, mask);
}

void ArrayOps::multiply(const Operand& a, const Operand& b, const MutableImageView& out,
                        const Mask& mask) {
  combine(*launcher_, Operation::multiply, {Operation::scale}, a, b, out, mask);
}

void ArrayOps::absdiff(const Operand& a, const Operand& b, const MutableImageView& out,
                       const Mask& mask) {
  combine(*launcher_, Operation::absdiff, {Operation::offset, array::kTakesMagnitude, -1}, a, b,
          out, mask);
}

void ArrayOps::min(const Operand& a, const Operand& b, const MutableImageView& out,
                   const Mask& mask) {
  combine(*launcher_, Operation::min, {Operation::clamp}, a, b, out, mask);
}

void ArrayOps::max(const Operand& a, const Operand& b, const MutableImageView& out,
                   const Mask& mask) {
  combine(*launcher_, Operation::max, {Operation::clamp, array::kRaises}, a, b, out, mask);
}

void ArrayOps::convert(const ImageView& image, const MutableImageView& out, double scale,
                       double offset, const Mask& mask) {
  launcher_->check(image, "the image");
  launcher_->check_output(out, image, mask);
  launcher_->run([&] {
    launcher_->write(out, out.type(), mask, [&](const MutableImageView& result) {
      launcher_->convert(image, result, scale, offset);
    });
  });
}

void ArrayOps::compare(const Operand& a, Relation relation, const Operand& b,
                       const MutableImageView& out) {
  const ImageView& first = check_operands(*launcher_, a, b);
  launcher_->check_output(out, first.format(), SampleType::u8, channel_count(first.channels()));
  check_operand_overlap(out, a);
  check_operand_overlap(out, b);
  launcher_->run([&] { compare_checked(*launcher_, a, relation, b, out); });
}

void ArrayOps::in_range(const ImageView& image, const Operand& least, const Operand& most,
                        const MutableImageView& out) {
  launcher_->check(image, "the image");
  launcher_->check_output(out, image.format(), SampleType::u8, 1);
  check_overlap(out, image);
  for (const Operand* bound : {&least, &most}) {
    bound->scalar() != nullptr ? array::check_scalar(*bound->scalar(), image)
                               : launcher_->check_like(*bound->image(), "a bound", image);
    check_operand_overlap(out, *bound);
  }
  launcher_->run([&] {
    if (least.scalar() != nullptr && most.scalar() != nullptr) {
      within_scalars(*launcher_, image, *least.scalar(), *most.scalar(), out);
    } else if (channel_count(image.channels()) == 1) {
      within_images(*launcher_, image, least, most, out);
    } else {
      const MutableImageView each = launcher_->temporary(image.format(), SampleType::u8);
      within_images(*launcher_, image, least, most, each);
      within_scalars(*launcher_, each, 255, 255, out);
    }
  });
}

}  // namespace haliflow
