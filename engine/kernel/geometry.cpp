#include "kernel/geometry.hpp"

#include <algorithm>
#include <bit>

namespace nimsweep {
namespace {

/// The fewest lane digits that fill most of a padded row.
int best_lane_digits(int base) {
  Geometry shape{base, 1};
  while (shape.lanes() < 200 || shape.lanes() * 4 < shape.pitch() * 3) ++shape.lane_digits;
  return shape.lane_digits;
}

}  // namespace

Geometry Geometry::of(int base, int digits, bool outcomes) {
  const int lane_digits = std::min(digits, best_lane_digits(base));
  return {base, lane_digits, digits - lane_digits, outcomes};
}

int Geometry::best_digits(int base) {
  // Long enough that the idle steps at both ends hardly count, and short enough for one chunk.
  constexpr std::size_t kSmallest = 50'000;
  constexpr std::size_t kLargest = 1 << 21;
  Geometry shape{base, best_lane_digits(base)};
  while ((shape.size() < kSmallest || shape.steps() * 8 > shape.rows() * 9) &&
         shape.size() * base <= kLargest) {
    ++shape.row_digits;
  }
  return shape.digits();
}

int Geometry::packing(int plane) const {
  if (!outcomes) return 1;
  const auto bits = static_cast<unsigned>(std::clamp(base - kPlaneBits * plane, 1, kPlaneBits));
  return kPlaneBits / static_cast<int>(std::bit_ceil(bits));
}

std::size_t Geometry::plane_bytes(int plane) const {
  return (rows() + packing(plane) - 1) / packing(plane) * pitch();
}

}  // namespace nimsweep
