#pragma once

#include <optional>

#include "base/progress.hpp"
#include "nim/sorted_table.hpp"

namespace nimsweep::nim {

/// Choices that change no entry.
struct Tuning {
  int threads = 1;
  bool general = false;                     ///< Use the general kernel even where a fast one fits
  std::optional<int> depth = std::nullopt;  ///< How many of the largest heaps name a block
};

/// The memory that solving needs beside the table.
double line_bytes(const SortedSpec& spec);

/// Solves every sorted position from the moves. `progress` counts entries.
SortedTable solve_sorted(const SortedSpec& spec, const Tuning& tuning,
                         const Progress& progress = no_progress);

}  // namespace nimsweep::nim
