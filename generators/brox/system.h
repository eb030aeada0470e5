#pragma once

namespace haliflow {

/// The planes of Brox's linear system. With g the weights of a pixel's links to its neighbours,
///   u = inverse_u (sum of g u' + pull_u - coupling v),
/// and likewise for v. Links that leave the image have no weight.
enum BroxPlane { kLinkLeft, kLinkUp, kInverseU, kInverseV, kCoupling, kPullU, kPullV, kBroxPlanes };

}  // namespace haliflow
