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
    steps.push_back({skew_row([&](std::size_t s) { return step - s < rows; }), {}, {}});
  }
  add_lane_axis(1);
  if (base == 2 && rows > 2) {
    add_partners();
  } else {
    for (std::size_t stride = base; stride < shape.lanes(); stride *= base) add_lane_axis(stride);
    for (std::size_t stride = 1; stride * base < rows; stride *= base) add_row_axis(stride);
  }
  while (steps[0].axes.size() + (rows > 1 ? 1 : 0) < kHeldAxes) add_lane_axis(shape.lanes());
  top_masks = plane_size;
  if (rows > 1) add_row_axis(rows / base);
  add_windows();
}

std::ptrdiff_t Layout::reserve(std::size_t bytes) {
  const auto first = static_cast<std::ptrdiff_t>(plane_size);
  plane_size += (bytes + kCacheLine - 1) / kCacheLine * kCacheLine;
  return first;
}

/// A lane axis hands its masks `stride` lanes on at each step. Before lane 0 lie zeros.
void Layout::add_lane_axis(std::size_t stride) {
  const std::size_t base = shape.base;
  const std::uint8_t* keep =
      lane_row([&](std::size_t c) { return c / stride % base == base - 1 ? 0 : 255; });
  reserve(stride);
  const std::ptrdiff_t row = reserve(pitch);
  for (Step& step : steps)
    step.axes.push_back({row - static_cast<std::ptrdiff_t>(stride), row, keep});
}

/// A row axis keeps its masks in their lanes, and comes back to them `stride` steps later.
void Layout::add_row_axis(std::size_t stride) {
  const std::size_t base = shape.base;
  const std::ptrdiff_t first = reserve(stride * pitch);
  for (std::size_t t = 0; t < steps.size(); ++t) {
    const std::ptrdiff_t at = first + static_cast<std::ptrdiff_t>(t % stride * pitch);
    const auto goes_on = [&](std::size_t s) {
      return stride * base == rows || t < s || (t - s) / stride % base != base - 1;
    };
    steps[t].axes.push_back({at, at, skew_row(goes_on)});
  }
}

/// For all axes but the lowest and the highest. The record is kept by an axis whose masks always
/// start empty.
void Layout::add_partners() {
  const std::size_t depth = rows / 4;
  const std::ptrdiff_t empty = reserve(pitch);
  const std::ptrdiff_t record = reserve(depth * pitch);
  const auto bits_of = [&](std::size_t t) {
    return record + static_cast<std::ptrdiff_t>(t % depth * pitch);
  };
  for (std::size_t stride = 2; stride < shape.lanes(); stride *= 2) {
    const std::uint8_t* exists = lane_row([&](std::size_t c) { return c / stride % 2 * 255; });
    for (std::size_t t = 1; t < steps.size(); ++t) {
      steps[t].partners.push_back({bits_of(t - 1) - static_cast<std::ptrdiff_t>(stride), exists});
    }
  }
  for (std::size_t t = 0; t < steps.size(); ++t) {
    steps[t].axes.push_back({empty, bits_of(t), steps[t].active});
    for (std::size_t stride = 1; stride <= std::min(depth, t); stride *= 2) {
      const auto is_one = [&](std::size_t s) { return t >= s && (t - s) / stride % 2 == 1; };
      steps[t].partners.push_back({bits_of(t - stride), skew_row(is_one)});
    }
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
