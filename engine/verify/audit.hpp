#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/machine.hpp"
#include "base/progress.hpp"
#include "table/reader.hpp"
#include "verify/plain_solver.hpp"

namespace nimsweep {

struct AuditRequest {
  /// How many entries to check against their options. More than half the table means all of it.
  std::uint64_t sample = UINT64_MAX;
  std::uint64_t seed = 0;
  int threads = 1;
  MemoryLimit memory;
};

struct Audit {
  std::uint64_t digest = 0;  ///< Of the entries as read
  bool digest_matches = false;
  /// The first count in which the stored census differs from that of the entries, in words.
  std::optional<std::string> census_fault;
  bool full = false;
  std::uint64_t checked = 0;  ///< A full check ends at the first wrong entry
  std::optional<WrongEntry> first_wrong;

  [[nodiscard]] bool holds() const { return digest_matches && !census_fault && !first_wrong; }
};

/// Reads the whole table once. Throws Failure if any of it is unreadable, and Refusal if not even
/// one thread can work within the memory.
Audit audit(const TableReader& table, const AuditRequest& request, const Progress& progress);

}  // namespace nimsweep
