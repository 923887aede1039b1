// What checking a solved table finds.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "nim/statements.hpp"

namespace nimsweep::nim {

struct Counterexample {
  std::uint64_t index;  ///< Its rank, or its index in a dense table
  Heaps heaps;
  std::string reason;
};

struct Verdict {
  Statement statement;
  std::uint64_t checked = 0;  ///< The sorted positions that it applied to
  /// Set if every entry of a dense table was compared too. The next two then describe those.
  std::optional<std::uint64_t> ordered_checked = std::nullopt;
  std::uint64_t counterexamples = 0;
  std::optional<Counterexample> first = std::nullopt;

  [[nodiscard]] bool holds() const { return counterexamples == 0; }
  /// Counts a counterexample, and keeps it if it is the first in table order.
  void refute(Counterexample counterexample);
  /// Adds the verdict on other positions.
  Verdict& operator+=(const Verdict& other);
};

std::vector<Verdict> blank_verdicts(const std::vector<Statement>& statements);

/// Why a solved value contradicts an outcome statement or a value statement.
std::string disagreement(Statement statement, Summary position, unsigned value);

/// A number of P-positions. Ordered counts pass every integer type, so they are decimal text.
struct Count {
  std::uint64_t unordered = 0;
  std::string ordered;

  bool operator==(const Count&) const = default;
};

struct NimCensus {
  std::string ordered_positions;
  Count p_positions;
  std::vector<Count> by_largest_heap;
  std::vector<Count> up_to_largest_heap;  ///< The running sum of the above
  std::vector<Count> by_stones;

  bool operator==(const NimCensus&) const = default;
};

struct Report {
  std::uint64_t positions = 0;  ///< Sorted
  std::vector<Verdict> verdicts;
  NimCensus census;
};

}  // namespace nimsweep::nim
