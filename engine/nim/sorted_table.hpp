#pragma once

#include <cstdint>
#include <limits>
#include <span>

#include "base/pages.hpp"
#include "game/rules.hpp"
#include "nim/order.hpp"

namespace nimsweep::nim {

inline constexpr int kMaxHeaps = 1000;
inline constexpr int kMaxHeap = 1'000'000;

/// As an outcome entry: the row has no P-position. As a value: too large for the solver's masks.
template <class Entry>
inline constexpr Entry kNone = std::numeric_limits<Entry>::max();

/// What a table of sorted positions holds, by rank.
///
///   values     an entry for each list of all the heaps: its Grundy value
///   outcomes   an entry for each list of all heaps but the smallest, which names a row of
///              positions: the smallest heap of the row's P-position, or kNone
///
/// A row has at most one P-position, because of any two of its positions one is an option of the
/// other.
struct SortedSpec {
  NimGame game;
  bool outcomes = false;  ///< Needs two heaps or more

  /// The heaps in the list that names an entry.
  [[nodiscard]] int listed_heaps() const { return game.heaps - (outcomes ? 1 : 0); }
  /// The solver tells apart the entries below this, a multiple of 64.
  [[nodiscard]] unsigned entry_limit() const;
  [[nodiscard]] std::size_t entry_bytes() const;
  [[nodiscard]] double table_bytes() const;
};

class SortedTable {
 public:
  explicit SortedTable(const SortedSpec& spec);

  [[nodiscard]] const SortedSpec& spec() const { return spec_; }
  [[nodiscard]] const Order& order() const { return order_; }
  [[nodiscard]] std::uint64_t size() const { return order_.lists(spec_.listed_heaps()); }

  /// `Entry` must have the spec's size.
  template <class Entry>
  [[nodiscard]] std::span<Entry> entries() const {
    return {reinterpret_cast<Entry*>(pages_.data()), size()};
  }

  /// Calls `use` with a span of the entries, in their own type.
  template <class Use>
  [[nodiscard]] auto visit(const Use& use) const {
    if (spec_.entry_bytes() == 1) return use(entries<std::uint8_t>());
    if (spec_.entry_bytes() == 2) return use(entries<std::uint16_t>());
    return use(entries<std::uint32_t>());
  }

  /// Plants a fault: a P-position gets the value 1, and any other position 0. In a table of
  /// outcomes, a new P-position takes the place of its row's old one.
  void flip(Heaps heaps);

 private:
  SortedSpec spec_;
  Order order_;
  Pages pages_;  ///< With room for a scan to run past the end
};

}  // namespace nimsweep::nim
