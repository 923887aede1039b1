#include "kernel/layout.hpp"

#include <algorithm>
#include <bit>
#include <mutex>

namespace nimsweep {

std::shared_ptr<const Layout> Layout::of(const Geometry& shape) {
  static std::mutex mutex;
  static std::shared_ptr<const Layout> latest;
  const std::lock_guard held(mutex);
  if (!latest || latest->shape != shape) latest = std::make_shared<const Layout>(shape);
  return latest;
}

/// Padding lanes get 0.
template <class Function>
const std::uint8_t* Layout::lane_row(const Function& of_lane) {
  constexpr std::size_t kRowsAtOnce = 64;
  if (stored_ % kRowsAtOnce == 0) storage_.emplace_back(kRowsAtOnce * pitch);
  std::uint8_t* row = storage_.back().data() + stored_++ % kRowsAtOnce * pitch;
  for (std::size_t lane = 0; lane < skews_.size(); ++lane) row[lane] = of_lane(lane);
  return row;
}

/// Few of these rows differ, and sharing them keeps them in cache.
template <class Predicate>
const std::uint8_t* Layout::skew_row(const Predicate& of_skew) {
  std::vector<bool> chosen(shape.max_skew() + 1);
  for (std::size_t s = 0; s < chosen.size(); ++s) chosen[s] = of_skew(s);
  const std::uint8_t*& row = skew_rows_[chosen];
  if (row == nullptr) row = lane_row([&](std::size_t c) { return chosen[skews_[c]] ? 255 : 0; });
  return row;
}

template <class Function>
Shear Layout::shear(const Function& amount_of_skew) {
  Shear by{};
  for (std::size_t m = 1; m <= shape.max_skew() / Shear::kRows; ++m) {
    by.coarse.push_back(
        skew_row([&](std::size_t s) { return amount_of_skew(s) / Shear::kRows == m; }));
  }
  for (std::size_t bit = 0; bit < by.fine.size(); ++bit) {
    by.fine[bit] = skew_row([&](std::size_t s) { return (amount_of_skew(s) >> bit & 1) != 0; });
  }
  return by;
}

Layout::Layout(const Geometry& geometry)
    : shape(geometry),
      pitch(shape.pitch()),
      rows(shape.rows()),
      packing(shape.packing()),
      skews_(shape.lanes()) {
  const std::size_t base = shape.base;
  for (std::size_t c = 1; c < skews_.size(); ++c) {
    skews_[c] = skews_[c / base] + static_cast<int>(c % base);
  }
  last_is_zero = lane_row([&](std::size_t lane) { return lane % base == 0 ? 255 : 0; });
  last_digit = lane_row([&](std::size_t lane) { return lane % base; });
  unskew = shear([](std::size_t s) { return s; });
  skew = shear([&](std::size_t s) { return shape.max_skew() - s; });
  for (std::size_t step = 0; step < shape.steps(); ++step) {
    active.push_back(skew_row([&](std::size_t s) { return step - s < rows; }));
  }
  add_axes();
  add_windows();
}

void Layout::add_axes() {
  const std::size_t base = shape.base;
  const int digits = axis_count = std::max(1, shape.digits());
  axes.resize(shape.steps() * digits);
  // A lane axis hands its masks `stride` lanes on at each step. Before lane 0 lie zeros.
  for (int place = 0; place < std::max(1, shape.lane_digits); ++place) {
    const std::size_t stride = power(shape.base, place);
    const std::uint8_t* keep =
        lane_row([&](std::size_t c) { return c / stride % base == base - 1 ? 0 : 255; });
    plane_size += (stride + kCacheLine - 1) / kCacheLine * kCacheLine;
    const auto row = static_cast<std::ptrdiff_t>(plane_size);
    for (std::size_t step = 0; step < shape.steps(); ++step) {
      axes[step * digits + place] = {row - static_cast<std::ptrdiff_t>(stride), row, keep};
    }
    plane_size += pitch;
  }
  // A row axis keeps its masks in their lanes, and comes back to them `stride` steps later.
  top_masks = plane_size;
  for (int place = digits - shape.row_digits; place < digits; ++place) {
    const std::size_t stride = power(shape.base, place - shape.lane_digits);
    top_masks = plane_size;
    for (std::size_t step = 0; step < shape.steps(); ++step) {
      const auto at = static_cast<std::ptrdiff_t>(plane_size + step % stride * pitch);
      axes[step * digits + place] = {at, at, skew_row([&](std::size_t s) {
                                       return place == digits - 1 || step < s ||
                                              (step - s) / stride % base != base - 1;
                                     })};
    }
    plane_size += stride * pitch;
  }
}

void Layout::add_windows() {
  const std::size_t base = shape.base;
  const std::size_t lanes = shape.lanes();
  heads_per_row = (lanes + base - 1) / base;
  for (std::size_t c = 0; c < pitch; c += kWindowLanes)
    windows.push_back(std::min(c, lanes) / base);
  in_window = lane_row([&](std::size_t c) { return c / base - windows[c / kWindowLanes]; });
}

}  // namespace nimsweep
