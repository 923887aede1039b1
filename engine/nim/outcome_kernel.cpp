// Outcomes, with the masks cut into bytes. kernels.hpp has the recurrence and the triangle.
//
// A mask has bits only up to the smallest heap of its list, which is usually small. So band p holds
// the bits from 8p to 8p + 7, and only for the lists whose heaps are all at least 8p. Less 8p in
// every heap, those are again all sorted lists, with the same order and lines. A triangle is solved
// in band 0, then its rows that are still open in band 1, and so on.
//
// In most rows the lines along the head already rule out every position. Those are dropped 64 at a
// time, and only the rest meet the lines inside the triangle.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "base/vector_loop.hpp"
#include "nim/kernels.hpp"
#include "nim/scan.hpp"

namespace nimsweep::nim {
namespace {

using Byte = std::uint8_t;
using Vector [[gnu::vector_size(kScanWidth)]] = Byte;
constexpr int kBandWidth = 8;
constexpr int kLongestSide = 256;
constexpr std::size_t kLargestTriangle = kLongestSide * (kLongestSide + 1) / 2;

/// The entries of a triangle, in order.
struct Triangle {
  std::array<Byte, kLargestTriangle> b{};
  std::array<Byte, kLargestTriangle> c{};
  std::array<Byte, kLargestTriangle> above_c{};  ///< The bits of a band that are not in the row

  constexpr Triangle() {
    for (int i = 0, row = 0; row < kLongestSide; ++row) {
      for (int column = 0; column <= row; ++column, ++i) {
        b[i] = row;
        c[i] = column;
        above_c[i] = 0xfe << std::min(column, kBandWidth);
      }
    }
  }
};

struct Band {
  Byte* lines;
  Cursor head;             ///< Less 8p in every heap
  Byte* inside = nullptr;  ///< The masks of the lines inside the head's triangle
};

/// Solves what is open of one triangle in the first of `bands`, which starts at the bit `shift`.
void solve_band(const Triangle& triangle, std::span<const Band> bands, int shift,
                Byte* __restrict taken, std::span<Byte> entries) {
  const Cursor& head = bands.front().head;
  Byte* const inside = bands.front().inside;
  const std::size_t size = head.span();
  std::array<Byte*, kLongestSide> across;
  std::size_t count = 0;
  for (const Run& run : head.runs()) across[count++] = bands.front().lines + head.line(run);
  // This reads past the triangle, into masks that other threads may be changing, but scan drops
  // what comes of them.
  for (std::size_t first = 0; first < size; first += kScanWidth) {
    Vector all;
    std::memcpy(&all, &triangle.above_c[first], sizeof all);
    for (std::size_t line = 0; line < count; ++line) {
      Vector masks;
      std::memcpy(&masks, across[line] + first, sizeof masks);
      all |= masks;
    }
    std::memcpy(taken + first, &all, sizeof all);
  }
  scan(
      size, [&](std::size_t i) { return taken[i] != 0xff; },
      [&](std::size_t i) {
        const unsigned b = triangle.b[i];
        const unsigned c = triangle.c[i];
        const Byte absent = ~(taken[i] | inside[b] | inside[c]);
        Byte& entry = entries[(b + shift) * (b + shift + 1) / 2 + c + shift];
        if (absent == 0 || entry != kNone<Byte>) return;
        entry = shift + std::countr_zero(absent);
        const Byte bit = absent & -absent;
        inside[b] |= bit;
        inside[c] |= bit;
        for (std::size_t line = 0; line < count; ++line) across[line][i] |= bit;
        bands[c / kBandWidth].inside[b - c + c % kBandWidth] |= 1 << c % kBandWidth;
      });
}

/// Each band at the block's first head that reaches it, as far as there is one.
std::vector<Band> first_bands(const Order& order, int heaps, void* memory, Range block) {
  auto* lines = static_cast<Byte*>(memory);
  // A block's last list repeats the smallest of the heaps that the block fixes. Its first list has
  // zeros in those places.
  const int reach = Cursor(order, heaps, block.end() - 1).last().heap;
  Heaps list = Cursor(order, heaps, block.first).heaps();
  std::vector<Band> bands;
  for (int shift = 0; shift <= reach; shift += kBandWidth) {
    bands.push_back({lines, Cursor(order, heaps, order.rank(list), kTriangleHeaps)});
    lines += order.below(heaps - 1, order.max_heap() + 1 - shift);
    for (int& heap : list) heap = std::max(heap - kBandWidth, 0);
  }
  return bands;
}

void solve_block(SortedTable& table, void* lines, Range block) {
  static const Triangle kTriangle;
  std::vector<Band> bands = first_bands(table.order(), table.spec().listed_heaps(), lines, block);
  std::vector<Byte> taken(table.order().lists(kTriangleHeaps) + kScanWidth);
  for (Cursor& head = bands.front().head; head.rank() < block.end();) {
    const std::span<Byte> entries = table.entries<Byte>().subspan(head.rank(), head.span());
    std::fill(entries.begin(), entries.end(), kNone<Byte>);
    const int reached = head.last().heap / kBandWidth + 1;
    for (Band& band : std::span(bands).first(reached))
      band.inside = band.lines + band.head.tail_line();
    // The first triangle is the position with no move alone, and in misère play that is not P.
    if (head.rank() != 0 || table.spec().game.play == Play::normal) {
      for (int p = 0; p < reached; ++p) {
        solve_band(kTriangle, std::span(bands).subspan(p), p * kBandWidth, taken.data(), entries);
      }
    }
    for (int p = 0; p < reached; ++p) bands[p].head.next();
  }
}

void solve(SortedTable& table, void* lines, Range block) {
  vector_loop([=, &table] { solve_block(table, lines, block); });
}

}  // namespace

Kernel outcome_kernel(const SortedSpec& spec) {
  double bytes = kScanWidth;
  for (int most = spec.game.max_heap; most >= 0; most -= kBandWidth) {
    bytes += count_lists(spec.listed_heaps() - 1, most);
  }
  return {solve, bytes, kTriangleHeaps};
}

}  // namespace nimsweep::nim
