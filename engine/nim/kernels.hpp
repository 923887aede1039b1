// Solves a run of consecutive entries of a sorted table, from the moves alone.
//
// Values. The options of a position are the positions before it on the lines through it. Each line
// keeps the set of values passed so far, as a mask, and the value is the mex of their union.
//
// Outcomes. A position is P when no line through it has passed a P-position. Take the row
// (a, x) for x = 0, ..., min a, and let bit x of the mask of the list b say that the line (b, x)
// has passed one, for x <= min b. The lines across the row are those of b = a less one heap, so
// the row's P-position is at the first x that is in none of their masks, if that is at most min a.
// This is the recurrence for values again, with one heap fewer and a cap on the mex, and one more
// step: a P-position also marks the row's own line, which is (a less its smallest heap, min a).
//
// Under misère play the position with no move is given an option of value 0.
#pragma once

#include <cstdint>
#include <span>

#include "game/table_spec.hpp"
#include "nim/sorted_table.hpp"

namespace nimsweep::nim {

using Word = std::uint64_t;

/// `lines` starts as zeros, with `line_words` for each line. Every option of the `block` that lies
/// outside it must be solved already.
struct Kernel {
  void (*solve)(SortedTable& table, Word* lines, Range block);
  std::size_t line_words;
  int tail;  ///< A block holds every choice of at least this many last heaps
};

/// For any table, an entry at a time.
Kernel wide_kernel(const SortedSpec& spec);

/// For masks of one word and lists of three heaps or more, a triangle of entries at a time.
Kernel narrow_kernel();

}  // namespace nimsweep::nim
