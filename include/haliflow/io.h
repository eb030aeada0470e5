#pragma once

#include <filesystem>

#include "haliflow/image.h"

#pragma GCC visibility push(default)
namespace haliflow {

// Readers go by a file's content and return host images. Writers go by the extension, take views
// that live anywhere, and replace a file whole or not at all. All throw FileError.

/// Reads PNG, JPEG, TIFF, BMP, PGM, PPM, PFM or .npy as grey, RGB or RGBA, at its full depth.
Image read_image(const std::filesystem::path& path);

/// Reads .flo, KITTI PNG or .npy. Vectors that the file marks as unknown are NaN.
Image read_flow(const std::filesystem::path& path);

/// Reads any grey image as disparities, which are its values over `scale`. A scale of 0 is 256 for
/// 16-bit images, as in KITTI, and otherwise 1. Infinity, NaN and an integer 0 are unknown: NaN.
Image read_disparity(const std::filesystem::path& path, double scale = 0);

/// Writes an 8-bit or 16-bit image as .png, or any as .npy with its channels in their order.
void write_image(const std::filesystem::path& path, const ImageView& image);

/// Writes .flo, KITTI .png or .npy.
void write_flow(const std::filesystem::path& path, const ImageView& flow);

/// Both write .pfm, KITTI .png or .npy. In the PNG, depths of 256 or more become unknown.
void write_disparity(const std::filesystem::path& path, const ImageView& disparity);
void write_depth(const std::filesystem::path& path, const ImageView& depth);

}  // namespace haliflow
#pragma GCC visibility pop
