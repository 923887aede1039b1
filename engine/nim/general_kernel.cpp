// Masks of any width. Scanning them would cost max_heap / 64 steps an entry, so each starts with a
// summary that has a bit for each of its full words. A word that is full on one line holds no mex,
// and is skipped.
#include <bit>

#include "nim/kernels.hpp"

namespace nimsweep::nim {
namespace {

class WideLines {
 public:
  WideLines(const SortedSpec& spec, Word* lines)
      : words_(spec.entry_limit() / 64), summary_((words_ + 63) / 64), lines_(lines) {}

  [[nodiscard]] std::size_t line_words() const { return summary_ + words_; }

  /// The mex of the lines through `list`, if it is below `limit`; else some number that is not.
  [[nodiscard]] unsigned mex(const Cursor& list, unsigned limit) const {
    for (unsigned group = 0; group < summary_; ++group) {
      for (Word open = ~unite(list, group); open != 0; open &= open - 1) {
        const unsigned word = group * 64 + std::countr_zero(open);
        if (word * 64 >= limit) return limit;
        const Word absent = ~unite(list, summary_ + word);
        if (absent != 0) return word * 64 + std::countr_zero(absent);
      }
    }
    return limit;
  }

  void insert(std::uint64_t line, unsigned value) {
    Word* const mask = lines_ + line * line_words();
    const unsigned word = value / 64;
    mask[summary_ + word] |= Word{1} << (value % 64);
    if (mask[summary_ + word] == ~Word{0}) mask[word / 64] |= Word{1} << (word % 64);
  }

 private:
  [[nodiscard]] Word unite(const Cursor& list, unsigned offset) const {
    Word all = 0;
    for (const Run& run : list.runs()) all |= lines_[list.line(run) * line_words() + offset];
    return all;
  }

  unsigned words_;
  unsigned summary_;
  Word* lines_;
};

void solve(SortedTable& table, void* memory, Range block) {
  const SortedSpec spec = table.spec();
  const unsigned entry_limit = spec.entry_limit();
  WideLines lines(spec, static_cast<Word*>(memory));
  table.visit([&]<class Entry>(std::span<Entry> entries) {
    Cursor list(table.order(), spec.listed_heaps(), block.first);
    for (; list.rank() < block.end(); list.next()) {
      const unsigned limit = spec.outcomes ? list.last().heap + 1 : entry_limit;
      const bool misere_end = list.rank() == 0 && spec.game.play == Play::misere;
      const unsigned mex = misere_end ? 1 : lines.mex(list, limit);
      entries[list.rank()] = mex < limit ? static_cast<Entry>(mex) : kNone<Entry>;
      if (mex >= limit) continue;
      for (const Run& run : list.runs()) lines.insert(list.line(run), mex);
      if (spec.outcomes) lines.insert(list.line(list.last()), list.last().heap);
    }
  });
}

}  // namespace

Kernel general_kernel(const SortedSpec& spec) {
  const auto bytes = static_cast<double>(WideLines(spec, nullptr).line_words() * sizeof(Word));
  return {solve, count_lists(spec.listed_heaps() - 1, spec.game.max_heap) * bytes, 0};
}

}  // namespace nimsweep::nim
