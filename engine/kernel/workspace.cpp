#include "kernel/workspace.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/error.hpp"

namespace nimsweep {

template <class Add>
void Workspace::for_each_seed(std::uint8_t value, const Add& add) const {
  if (value < Erasures::kKills) {
    add(value / kPlaneBits, 1 << value % kPlaneBits);
  } else if (value == Erasures::kKills) {
    for (int plane = 0; plane < block_->shape.outcome_planes(); ++plane) add(plane, 255);
  }
}

void Workspace::start(const Block& block) {
  block_ = &block;
  const Geometry& shape = block.shape;
  if (!layout || layout->shape != shape) {
    layout = Layout::of(shape);
    // Odd numbers of cache lines apart, as in PlanePool. Planes cost memory only once opened.
    row_stride_ = (layout->pitch / 64 | 1) * 64;
    plane_stride_ = (layout->plane_size / 64 | 1) * 64;
    history_ = std::bit_ceil(shape.max_skew() + Shear::kRows);
    const std::size_t scratch = (4 + history_) * row_stride_;
    memory_ = Pages(scratch + kMaxPlanes * plane_stride_);
    heads = memory_.data();
    spare = heads + row_stride_;
    first_plane_ = memory_.data() + scratch;
  }
  plane_count = 0;
  int needed = shape.outcomes ? shape.outcome_planes() : 1;
  if (block.erasures != nullptr && !shape.outcomes) {
    for (std::size_t place = 1; place < block.erasures->by_place.size(); ++place) {
      std::uint8_t above = 0;  // Adding 1 turns kNothing into 0.
      for (const std::uint8_t value : block.erasures->by_place[place]) {
        above = std::max<std::uint8_t>(above, value + 1);
      }
      needed = std::max(needed, (above + kPlaneBits - 1) / kPlaneBits);
    }
  }
  while (plane_count < needed) open_plane();
  if (block.erasures != nullptr) list_row_seeds();
}

void Workspace::open_plane() {
  if (plane_count == kMaxPlanes)
    throw Failure("a Grundy value is above 247, the most a table holds");
  const Geometry& shape = block_->shape;
  const int index = plane_count++;
  OpenPlane& plane = planes[index];
  plane.masks = first_plane_ + index * plane_stride_;
  plane.count = 0;
  const auto list = [&](bool reads, bool updates) {
    for (const LineUse& use : block_->lines) {
      Line& line = *use.line;
      // A plane that the line has not needed so far holds nothing to read.
      const bool has_values = use.reads && std::ssize(line) > index;
      if (has_values != reads || use.updates != updates) continue;
      if (std::ssize(line) == index) line.push_back(pool_.take(shape.plane_bytes(index)));
      plane.lines.at(plane.count++) = line[index].get();
    }
    return plane.count;
  };
  plane.first_update = list(true, false);
  plane.reads = list(true, true);
  list(false, true);

  // No digit reaches the base, so an outcome's bits past it count as taken.
  const int digits = shape.outcomes ? shape.base - index * kPlaneBits : kPlaneBits;
  plane.everywhere = digits < kPlaneBits ? 255 << digits : 0;
  if (block_->erasures == nullptr) return;
  for (const std::uint8_t value : block_->erasures->of_prefix) {
    for_each_seed(value, [&](int to, int bits) { plane.everywhere |= to == index ? bits : 0; });
  }
}

void Workspace::list_row_seeds() {
  const Geometry& shape = block_->shape;
  const auto base = static_cast<std::uint32_t>(shape.base);
  row_seeds_.clear();
  row_seed_start_.assign(1, 0);
  std::array<std::uint8_t, kMaxPlanes> mask{};
  for (std::uint32_t row = 0; row < layout->rows; ++row) {
    std::uint32_t rest = row;
    for (int place = shape.lane_digits; place < shape.digits(); ++place, rest /= base) {
      if (rest % base != 0) continue;
      for_each_seed(block_->erasures->by_place[place][rest / base],
                    [&](int plane, int bits) { mask[plane] |= bits; });
    }
    for (int plane = 0; plane < plane_count; ++plane) {
      if (mask[plane] == 0) continue;
      row_seeds_.push_back({static_cast<std::uint8_t>(plane), std::exchange(mask[plane], 0)});
    }
    row_seed_start_.push_back(row_seeds_.size());
  }
}

void Workspace::feed_erasures(std::size_t step) {
  // Byte stores may alias anything, so what the loops need is first copied to locals.
  const Layout& lanes = *layout;
  const auto each_zero = [&](std::size_t place, const auto& use) {
    const std::span<const std::uint8_t> values = block_->erasures->by_place[place];
    const std::size_t first = step * lanes.heads_per_row[place];
    for (const LaneZero zero : lanes.zeros[place]) {
      const std::size_t head = first + zero.offset;  // Out of range in a lane that has no row
      if (head < values.size()) use(zero.lane, values[head]);
    }
  };
  const std::size_t base = lanes.shape.base;
  if (base == 10 && step < lanes.rows && step >= static_cast<std::size_t>(lanes.shape.max_skew())) {
    const std::size_t per_row = lanes.heads_per_row[0];
    const std::uint8_t* const row = block_->erasures->by_place[0].data() + step * per_row;
    const LaneZero* const zeros = lanes.zeros[0].data();
    std::uint8_t* const to = heads;
    __builtin_prefetch(row + 4 * per_row);
    __builtin_prefetch(row + 4 * per_row + 64);
    for (std::size_t i = 0; i < per_row; i += 10) {
      const std::uint8_t* const from = row + zeros[i].offset;
#pragma GCC unroll 10
      for (std::size_t d = 0; d < 10; ++d) to[(i + d) * 10] = *(from + d - d * per_row);
    }
  } else {
    each_zero(0, [to = heads](int lane, std::uint8_t value) { to[lane] = value; });
  }
  if (lanes.axes.empty()) return;

  std::uint8_t* const starts = first_plane_ + lanes.axes[step * lanes.shape.digits()].from;
  const std::size_t stride = plane_stride_;
  // Every other line finds an empty mask left by the lane before it.
  for (int plane = 0; plane < plane_count; ++plane) starts[plane * stride] = 0;
  for (std::size_t place = 1; place < lanes.zeros.size(); ++place) {
    each_zero(place, [&](int lane, std::uint8_t value) {
      for_each_seed(value, [&](int plane, int bits) { starts[plane * stride + lane] |= bits; });
    });
  }
  const Seed* const seeds = row_seeds_.data();
  const std::uint32_t* const seed_start = row_seed_start_.data();
  const std::size_t skews = std::min(step + 1, lanes.starts_by_skew.size());
  for (std::size_t skew = step < lanes.rows ? 0 : step - lanes.rows + 1; skew < skews; ++skew) {
    const std::size_t row = step - skew;
    for (const Seed seed : std::span(seeds + seed_start[row], seeds + seed_start[row + 1])) {
      std::uint8_t* const plane = starts + seed.plane * stride;
      for (const int lane : lanes.starts_by_skew[skew]) plane[lane] |= seed.bits;
    }
  }
}

}  // namespace nimsweep
