// Compares a table of outcomes with an outcome statement, a row at a time.
//
// A row is the positions (a, x) for x = 0, ..., min a, and its entry names the set of x for which
// (a, x) is P. If a has a heap above 1, both statements say that (a, x) is P exactly when its
// nim-sum is 0, that is, when x is the nim-sum of a. So their set is that one x if it is at most
// min a, and is empty otherwise. Comparing the two sets compares every position of the row.
//
// The rows under one head are compared as vectors. If the head has no heap above 1, or any of its
// rows differs, the statement is evaluated at each of its positions in turn.
#include <algorithm>

#include "base/vector_loop.hpp"
#include "nim/check.hpp"
#include "nim/scan.hpp"

namespace nimsweep::nim {
namespace {

/// Every sorted list of the last few heaps of a row's name, by rank. Those that may follow a head
/// come first, whatever the head is.
template <class Entry>
struct Tails {
  int heaps;
  std::vector<Heaps> lists;
  std::vector<Entry> nim_sum;
  std::vector<Entry> smallest;  ///< kNone if there are no heaps
  std::vector<Entry> largest;
  std::vector<Ending> ending;  ///< Without the tie to the head, or the row's own last heap

  Tails(const Order& order, int tail_heaps) : heaps(tail_heaps) {
    if (heaps == 0) {
      add({});
      return;
    }
    for (Cursor tail(order, heaps, 0); tail.rank() < order.lists(heaps); tail.next()) {
      add(tail.heaps());
    }
  }

  void add(const Heaps& list) {
    Summary summary;
    Ending end{0, heaps == 2 && list[0] == list[1] ? 2U : 0U};
    for (const int heap : list) {
      summary = summary.with(heap);
      end.stones += heap;
    }
    lists.push_back(list);
    nim_sum.push_back(static_cast<Entry>(summary.nim_sum));
    smallest.push_back(list.empty() ? kNone<Entry> : static_cast<Entry>(list.front()));
    largest.push_back(list.empty() ? kNone<Entry> : static_cast<Entry>(list.back()));
    ending.push_back(end);
  }
};

/// Whether each row has its P-position where the nim-sum is 0. Adds their positions to `positions`.
template <class Entry>
bool rows_agree(std::span<const Entry> rows, const Tails<Entry>& tails, Entry head_sum,
                Entry head_last, std::uint64_t& positions) {
  Entry difference = 0;
  std::uint32_t covered = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Entry zeroing = head_sum ^ tails.nim_sum[i];
    const Entry last = std::min(head_last, Entry{tails.smallest[i]});
    difference |= rows[i] ^ (zeroing <= last ? zeroing : kNone<Entry>);
    covered += last + 1;
  }
  positions += covered;
  return difference == 0;
}

template <class Entry>
class OutcomeCheck {
 public:
  explicit OutcomeCheck(const SortedTable& table)
      : table_(&table), tails_(table.order(), tail_heaps(table.spec())) {}

  /// Takes the heads that start in the block.
  void operator()(Range block, Findings& findings) const {
    std::vector<Ending> endings(tails_.lists.size());
    Cursor head(table_->order(), table_->spec().listed_heaps(), block.first, tails_.heaps);
    if (head.rank() < block.first) head.next();
    for (; head.rank() < block.end(); head.next()) {
      const std::span<const Entry> rows =
          table_->entries<Entry>().subspan(head.rank(), head.span());
      const Summary summary = summarise(head);
      std::uint64_t positions = 0;
      const bool agree = vector_loop([&] {
        return rows_agree(rows, tails_, static_cast<Entry>(summary.nim_sum),
                          static_cast<Entry>(head.last().heap), positions);
      });
      findings.positions += positions;
      for (Verdict& verdict : findings.verdicts) {
        if (agree && summary.large > 0) {
          verdict.checked += positions;
        } else {
          check_each(head, rows, verdict);
        }
      }
      const std::size_t found = list_p_positions(rows, head.last().heap, endings.data());
      if (found > 0) findings.tally->add(head, {endings.data(), found});
    }
  }

 private:
  /// As many as leave a head, while the tails stay few enough for the cache.
  static int tail_heaps(const SortedSpec& spec) {
    if (spec.game.max_heap >= 65'536) return 0;
    return std::min(spec.game.max_heap < 256 ? 2 : 1, spec.listed_heaps() - 1);
  }

  void check_each(const Cursor& head, std::span<const Entry> rows, Verdict& verdict) const {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      Summary row = summarise(head);
      for (const int heap : tails_.lists[i]) row = row.with(heap);
      const auto last = std::min<unsigned>(head.last().heap, tails_.smallest[i]);
      for (int x = 0; x <= static_cast<int>(last); ++x) {
        const unsigned value = rows[i] == static_cast<Entry>(x) ? 0 : 1;
        ++verdict.checked;
        if (agrees(verdict.statement, row.with(x), value)) continue;
        Heaps heaps = head.heaps();
        heaps.insert(heaps.begin(), tails_.lists[i].begin(), tails_.lists[i].end());
        heaps.insert(heaps.begin(), x);
        verdict.refute({table_->order().rank(heaps), heaps,
                        disagreement(verdict.statement, row.with(x), value)});
      }
    }
  }

  std::size_t list_p_positions(std::span<const Entry> rows, Entry head_last, Ending* out) const {
    std::size_t found = 0;
    scan(
        rows.size(), [at = rows.data()](std::size_t i) { return at[i] != kNone<Entry>; },
        [&](std::size_t i) {
          const std::uint32_t first_tie = tails_.largest[i] == head_last;
          const std::uint32_t last_tie = rows[i] == std::min(head_last, tails_.smallest[i]);
          out[found++] = {tails_.ending[i].stones + rows[i],
                          tails_.ending[i].ties | first_tie | last_tie << tails_.heaps};
        });
    return found;
  }

  const SortedTable* table_;
  Tails<Entry> tails_;
};

}  // namespace

BlockCheck outcome_check(const SortedTable& table) {
  return table.visit(
      [&]<class Entry>(std::span<Entry>) -> BlockCheck { return OutcomeCheck<Entry>(table); });
}

}  // namespace nimsweep::nim
