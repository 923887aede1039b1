#include "nim/sorted_table.hpp"

#include <algorithm>
#include <bit>

#include "nim/scan.hpp"

namespace nimsweep::nim {

unsigned SortedSpec::entry_limit() const {
  const unsigned sizes = game.max_heap + 1;
  // For values this is a guess. Were it too low, the smaller values would still be exact, and the
  // others would be kNone, which no statement accepts as a value.
  return ((outcomes ? sizes : std::bit_ceil(sizes)) + 63) / 64 * 64;
}

std::size_t SortedSpec::entry_bytes() const {
  return std::bit_ceil((std::bit_width(entry_limit()) + 7U) / 8);
}

double SortedSpec::table_bytes() const {
  return count_lists(listed_heaps(), game.max_heap) * static_cast<double>(entry_bytes());
}

SortedTable::SortedTable(const SortedSpec& spec)
    : spec_(spec),
      order_(spec.game.heaps, spec.game.max_heap),
      pages_((size() + kScanWidth) * spec.entry_bytes()) {}

void SortedTable::flip(Heaps heaps) {
  std::sort(heaps.begin(), heaps.end());
  visit([&]<class Entry>(std::span<Entry> table) {
    if (spec_.outcomes) {
      const auto smallest = static_cast<Entry>(heaps.front());
      Entry& entry = table[order_.rank({heaps.begin() + 1, heaps.end()})];
      entry = entry == smallest ? kNone<Entry> : smallest;
    } else {
      Entry& entry = table[order_.rank(heaps)];
      entry = entry == 0 ? 1 : 0;
    }
  });
}

}  // namespace nimsweep::nim
