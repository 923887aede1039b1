// Checks a sample of a table's entries at no cost in reading.
//
// The options of a sampled entry are scattered over dozens of chunks. But their indices follow from
// the rules alone, so they are listed beforehand, and picked up as the table streams by for its
// digest.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "game/table_spec.hpp"
#include "verify/plain_solver.hpp"

namespace nimsweep {

class Sample {
 public:
  /// Draws `size` entries: the first and last of each part, up to a tenth shared equally among the
  /// parts, and the rest uniformly. `size` must be at most half the table. The draw depends on the
  /// seed alone, on any machine.
  Sample(const TableSpec& spec, std::uint64_t size, std::uint64_t seed);

  /// The memory that a sample takes, at most.
  static double bytes(const TableSpec& spec, std::uint64_t size);

  [[nodiscard]] std::uint64_t size() const { return chosen_.size(); }

  /// Keeps what it needs of a run of entries. Threads may pass disjoint runs at once.
  void collect(std::uint64_t first, std::span<const std::uint8_t> entries);

  /// Call once the whole table has been passed to `collect`.
  [[nodiscard]] std::optional<WrongEntry> first_wrong() const;

 private:
  TableSpec spec_;
  std::vector<std::uint64_t> chosen_;  ///< Sorted
  std::vector<std::uint64_t> needed_;  ///< The chosen entries and their options, sorted
  std::vector<std::uint8_t> stored_;   ///< What the table holds at each of those
};

}  // namespace nimsweep
