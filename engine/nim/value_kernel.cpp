// Values below 64, so that a mask is one word. kernels.hpp has the recurrence and the triangle.
#include <algorithm>
#include <array>
#include <bit>

#include "base/vector_loop.hpp"
#include "nim/kernels.hpp"

namespace nimsweep::nim {
namespace {

void unite(Word* __restrict into, const Word* __restrict from, std::size_t size) {
  for (std::size_t i = 0; i < size; ++i) into[i] |= from[i];
}

/// Stores each value, and turns its mask into its bit.
void solve_triangle(int side, Word* __restrict masks, Word* __restrict lines,
                    std::uint8_t* __restrict values) {
  for (int b = 0; b <= side; ++b, masks += b, values += b) {
    Word row = 0;
    for (int c = 0; c <= b; ++c) {
      const Word absent = ~(masks[c] | lines[c] | row);
      masks[c] = absent & -absent;
      lines[c] |= masks[c];
      row |= masks[c];
      values[c] = absent != 0 ? std::countr_zero(absent) : kNone<std::uint8_t>;
    }
    lines[b] |= row;
  }
}

void solve_block(SortedTable& table, void* memory, Range block) {
  auto* const lines = static_cast<Word*>(memory);
  const NimGame& game = table.spec().game;
  std::array<Word, 64 * 65 / 2> masks{};
  Cursor head(table.order(), game.heaps, block.first, kTriangleHeaps);
  for (; head.rank() < block.end(); head.next()) {
    const std::size_t size = head.span();
    std::fill_n(masks.begin(), size, 0);
    if (head.rank() == 0 && game.play == Play::misere) masks[0] = 1;
    for (const Run& run : head.runs()) unite(masks.data(), lines + head.line(run), size);
    solve_triangle(head.last().heap, masks.data(), lines + head.tail_line(),
                   &table.entries<std::uint8_t>()[head.rank()]);
    for (const Run& run : head.runs()) unite(lines + head.line(run), masks.data(), size);
  }
}

void solve(SortedTable& table, void* lines, Range block) {
  vector_loop([=, &table] { solve_block(table, lines, block); });
}

}  // namespace

Kernel value_kernel(const SortedSpec& spec) {
  return {solve, count_lists(spec.game.heaps - 1, spec.game.max_heap) * sizeof(Word),
          kTriangleHeaps};
}

}  // namespace nimsweep::nim
