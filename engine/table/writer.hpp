#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "table/header.hpp"
#include "table/output.hpp"

namespace nimsweep {

/// Writes a table as one file. Nothing appears under the output's name before `commit` succeeds.
class TableWriter {
 public:
  /// Create it before computing: it throws Refusal if the output exists, or its folder is missing,
  /// read-only or too small. Each part of a digit table is cut, from its start, into chunks of
  /// `chunk_size` entries. A Nim table chooses its own.
  TableWriter(const Output& output, const TableSpec& spec, std::uint64_t chunk_size = 0);
  TableWriter(const TableWriter&) = delete;
  TableWriter& operator=(const TableWriter&) = delete;
  ~TableWriter();

  [[nodiscard]] std::uint64_t chunk_size() const;

  /// Compresses and stores one whole chunk. Threads may call it at once, in any order. A
  /// failed write is thrown by a later call, or by `commit`.
  void write_chunk(std::uint64_t first, std::span<const std::uint8_t> entries);

  /// Adds the header, syncs the file and gives it its name. Throws Failure if a chunk is missing.
  void commit(const Census& census);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace nimsweep
