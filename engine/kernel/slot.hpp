// Where one step's masks lie in one band of a line.
//
//   step 0                                   step 1
//   last 64 lanes      the 64 before   ...
//   [p0][p1][p2][p3]   [p0][p1][p2][p3]
//
// That is the order in which the kernel takes them, so a line is a single rising stream. The last
// plane of outcomes lies apart, after the others, because several steps share its bytes.
#pragma once

#include "kernel/targets.hpp"

namespace nimsweep {

template <std::size_t kWidth, int kPlanes, bool kOutcomes>
class Slot {
 public:
  Slot(const Layout& layout, std::size_t step) : last_unit_(layout.pitch - kCacheLine) {
    const std::size_t row = step < layout.rows ? step : step % layout.rows;
    const int halvings = __builtin_ctz(layout.packing);
    first_ = row * layout.pitch * kTogether;
    packed_ = (layout.rows * kTogether + (row >> halvings)) * layout.pitch;
    shift_ = static_cast<int>(row & (layout.packing - 1)) * (kPlaneBits >> halvings);
  }

  /// The offset of the vector that starts at `lane`.
  [[nodiscard]] std::size_t at(std::size_t lane, int plane) const {
    const std::size_t within = kWidth < kCacheLine ? lane % kCacheLine : 0;
    const std::size_t unit = last_unit_ - (lane - within);
    return within +
           (plane < kTogether ? first_ + unit * kTogether + plane * kCacheLine : packed_ + unit);
  }

  /// Of this step's bits in the packed plane.
  [[nodiscard]] int shift() const { return shift_; }

  /// Lines outgrow every cache, and the hardware does not fetch them early enough by itself.
  void fetch_ahead(const std::uint8_t* line, std::size_t lane) const {
    constexpr std::size_t kAhead = 3072;
    const std::size_t next = kAhead + first_ + (last_unit_ - lane) * kTogether;
    for (std::size_t offset = 0; offset < kTogether * kWidth; offset += kCacheLine) {
      __builtin_prefetch(line + next + offset);
    }
    if (kOutcomes) __builtin_prefetch(line + kAhead + at(lane, kTogether));
  }

 private:
  static constexpr int kTogether = kPlanes - (kOutcomes ? 1 : 0);

  std::size_t last_unit_;
  std::size_t first_;
  std::size_t packed_;
  int shift_;
};

}  // namespace nimsweep
