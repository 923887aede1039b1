// Tables that depend only on a block's shape, and tell each lane what to do at each step.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "base/pages.hpp"
#include "kernel/geometry.hpp"

namespace nimsweep {

/// Where the masks of one axis of the block lie within a plane, at one step.
struct AxisStep {
  std::ptrdiff_t from;  ///< Lane c reads its line's mask at from + c,
  std::ptrdiff_t to;    ///< and leaves it, with its own value added, at to + c.
  /// 0 in the lanes whose line ends here, else 255. So the next line starts from an empty mask.
  const std::uint8_t* keep;
};

/// In base 2 a line has two positions, so the mask that the second finds is the bit of the first,
/// its partner. One record of recent bits then serves most axes, and they store nothing.
struct Partner {
  std::ptrdiff_t from;
  const std::uint8_t* exists;  ///< 255 in the lanes whose digit is 1
};

/// The masks of so many axes stay in registers during a step. A block with fewer gets idle ones.
inline constexpr int kHeldAxes = 3;

struct Step {
  const std::uint8_t* active;  ///< 255 in the lanes that have a row
  std::vector<AxisStep> axes;  ///< That of the last digit first
  std::vector<Partner> partners;
};

/// So many consecutive lanes have at most 16 heads, as many as one byte shuffle can choose from.
inline constexpr std::size_t kWindowLanes = 32;

/// An amount for each lane, by which it moves between rows, as masks: 255 in the lanes that move.
struct Shear {
  static constexpr std::size_t kRows = 16;  ///< Made at once
  static constexpr std::size_t kMostSources = 128;
  std::vector<const std::uint8_t*> coarse;  ///< [m]: the amount is 16 (m + 1) plus the fine part
  std::array<const std::uint8_t*, 4> fine;  ///< [b]: the amount has bit b

  /// How many rows it reads.
  [[nodiscard]] std::size_t sources() const { return (coarse.size() + 2) * kRows - 1; }
};

/// A "lane row" below is `pitch` bytes, one a lane. Layouts are immutable and shared by threads.
class Layout {
 public:
  static std::shared_ptr<const Layout> of(const Geometry& shape);
  explicit Layout(const Geometry& geometry);

  Geometry shape;
  std::size_t pitch;
  std::size_t rows;
  int packing;

  /// The masks of all the block's own axes take this much of each plane. Those of the highest row
  /// digit come last, from `top_masks` on, and are not emptied: they give the histogram.
  std::size_t plane_size = 0;
  std::size_t top_masks = 0;
  std::vector<Step> steps;

  const std::uint8_t* last_is_zero = nullptr;  ///< 255 in the lanes whose last digit is 0
  const std::uint8_t* last_digit = nullptr;
  Shear unskew{};  ///< Row r of a lane was solved at step r + skew
  Shear skew{};    ///< Step t of a lane has row (t - max_skew) + (max_skew - skew)

  /// The head of lane c, c / base, is windows[c / kWindowLanes] + in_window[c].
  std::vector<std::uint32_t> windows;
  const std::uint8_t* in_window = nullptr;
  std::size_t heads_per_row = 0;

 private:
  template <class Function>
  const std::uint8_t* lane_row(const Function& of_lane);
  template <class Predicate>
  const std::uint8_t* skew_row(const Predicate& of_skew);
  template <class Function>
  Shear shear(const Function& amount_of_skew);
  std::ptrdiff_t reserve(std::size_t bytes);
  void add_lane_axis(std::size_t stride);
  void add_row_axis(std::size_t stride);
  void add_partners();
  void add_windows();

  std::vector<int> skews_;
  std::map<std::vector<bool>, const std::uint8_t*> skew_rows_;
  std::vector<Pages> storage_;
  std::size_t stored_ = 0;
};

}  // namespace nimsweep
