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

Geometry Geometry::of(int base, int digits, bool outcomes, int common_planes) {
  const int lane_digits = std::min(digits, best_lane_digits(base));
  return {
      base, lane_digits, digits - lane_digits, outcomes,
      outcomes ? (base + kPlaneBits - 1) / kPlaneBits : std::clamp(common_planes, 1, kMaxPlanes)};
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

Band Geometry::band(int index) const {
  const int first = index * Band::kMostPlanes;
  if (first < common_planes)
    return {first, std::min(Band::kMostPlanes, common_planes - first), false};
  return {common_planes + index - (common_planes + Band::kMostPlanes - 1) / Band::kMostPlanes, 1,
          true};
}

int Geometry::packing() const {
  if (!outcomes) return 1;
  const auto bits = static_cast<unsigned>(base - kPlaneBits * (common_planes - 1));
  return kPlaneBits / static_cast<int>(std::bit_ceil(bits));
}

std::size_t Geometry::band_bytes(int index) const {
  return (rows() * (band(index).planes - 1) + (rows() + packing() - 1) / packing()) * pitch();
}

}  // namespace nimsweep
