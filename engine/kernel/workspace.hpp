// The scalar half of the kernel: it opens planes and feeds erasures to the lanes.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "kernel/kernel.hpp"
#include "kernel/layout.hpp"

namespace nimsweep {

/// A prefix has fewer digits.
inline constexpr int kMaxLines = 64;

/// One plane of every mask that the block in hand uses.
struct OpenPlane {
  std::uint8_t* masks;  ///< Of the block's own axes; see Layout
  /// The prefix's lines: [0, reads) are read, and [first_update, count) are updated.
  int reads, first_update, count;
  std::uint8_t everywhere;  ///< What every position reaches, by erasing a zero of the prefix
  std::array<std::uint8_t*, kMaxLines> lines;
};

class Workspace {
 public:
  explicit Workspace(PlanePool& pool) : pool_(pool) {}

  void start(const Block& block);
  /// Brings the next 8 values into play. Until then no mask in the block has held one of them.
  void open_plane();
  /// Hands the lanes what erasing reaches at this step. A zero in the last place concerns one
  /// position, and goes to `heads`. Any other concerns a whole line of the last digit, and is added
  /// to the mask with which that line starts.
  void feed_erasures(std::size_t step);

  std::shared_ptr<const Layout> layout;
  int plane_count = 0;
  std::array<OpenPlane, kMaxPlanes> planes{};
  std::uint8_t* heads = nullptr;  ///< A lane row
  std::uint8_t* spare = nullptr;  ///< A lane row whose content never matters
  /// For outcomes, a lane row with the heads as they were at this step or the one before.
  [[nodiscard]] std::uint8_t* carried(std::size_t step) const {
    return spare + (1 + step % 2) * row_stride_;
  }
  /// A lane row with the entries of a recent step.
  [[nodiscard]] std::uint8_t* skewed(std::size_t step) const {
    return spare + (3 + (step & (history_ - 1))) * row_stride_;
  }

 private:
  struct Seed {
    std::uint8_t plane;
    std::uint8_t bits;
  };
  void list_row_seeds();
  template <class Add>
  void for_each_seed(std::uint8_t value, const Add& add) const;

  PlanePool& pool_;
  const Block* block_ = nullptr;
  Pages memory_;
  std::size_t history_ = 0;
  std::size_t row_stride_ = 0;
  std::size_t plane_stride_ = 0;
  std::uint8_t* first_plane_ = nullptr;
  std::vector<Seed> row_seeds_;                ///< What the zeros among the row digits reach
  std::vector<std::uint32_t> row_seed_start_;  ///< By row
};

}  // namespace nimsweep
