// Masks of one word. The entries that share all but their last two heaps, c <= b, form a triangle:
//
//          c = 0 1 2 3
//     b = 0    .             Along a heap of the head, the triangle lies on consecutive lines,
//     b = 1    . .           so their masks are gathered, and later updated, as whole vectors.
//     b = 2    . . .         Inside it, the line (head, b) runs along row b and then turns down
//     b = 3    . . . .       column b. Only these two lines are followed an entry at a time.
#include <algorithm>
#include <array>
#include <bit>

#include "grid/clones.hpp"
#include "nim/kernels.hpp"

namespace nimsweep::nim {
namespace {

constexpr int kTail = 2;
constexpr std::size_t kLargestTriangle = 64 * 65 / 2;

/// Turns each mask into the bit of its entry, or 0, and stores the entry.
template <bool kOutcomes>
[[gnu::always_inline]] inline void solve_triangle(int side, Word* __restrict masks,
                                                  Word* __restrict lines,
                                                  std::uint8_t* __restrict entries) {
  for (int b = 0; b <= side; ++b, masks += b, entries += b) {
    Word row = 0;
    Word top = 1;  // Bit c
    for (int c = 0; c <= b; ++c, top <<= 1) {
      const Word allowed = kOutcomes ? 2 * top - 1 : ~Word{0};
      const Word absent = allowed & ~(masks[c] | lines[c]) & ~row;
      const Word bit = absent & -absent;
      masks[c] = bit;
      lines[c] |= bit;
      row |= kOutcomes && absent != 0 ? bit | top : bit;
      entries[c] = absent != 0 ? std::countr_zero(absent) : kNone<std::uint8_t>;
    }
    lines[b] |= row;
  }
}

NIMSWEEP_CLONES void solve_triangles(const SortedTable& table, std::uint8_t* entries, Word* lines,
                                     Range block) {
  const SortedSpec spec = table.spec();
  std::array<Word, kLargestTriangle> masks{};
  Cursor head(table.order(), spec.listed_heaps(), block.first, kTail);
  for (; head.rank() < block.end(); head.next()) {
    const std::size_t size = head.span();
    std::fill_n(masks.begin(), size, 0);
    if (head.rank() == 0 && spec.game.play == Play::misere) masks[0] = 1;
    for (const Run& run : head.runs()) {
      const Word* const across = lines + head.line(run);
      for (std::size_t i = 0; i < size; ++i) masks[i] |= across[i];
    }
    Word* const inside = lines + head.tail_line();
    if (spec.outcomes) {
      solve_triangle<true>(head.last().heap, masks.data(), inside, entries + head.rank());
    } else {
      solve_triangle<false>(head.last().heap, masks.data(), inside, entries + head.rank());
    }
    for (const Run& run : head.runs()) {
      Word* const across = lines + head.line(run);
      for (std::size_t i = 0; i < size; ++i) across[i] |= masks[i];
    }
  }
}

void solve(SortedTable& table, Word* lines, Range block) {
  solve_triangles(table, table.entries<std::uint8_t>().data(), lines, block);
}

}  // namespace

Kernel narrow_kernel() {
  return {solve, 1, kTail};
}

}  // namespace nimsweep::nim
