#pragma once

#include "query/row_solver.hpp"
#include "table/chunk_cache.hpp"

namespace nimsweep {

/// Looks rows up in a table of values or outcomes, reading only the chunks that hold them.
class TableLookup final : public RowSolver {
 public:
  TableLookup(const TableReader& table, std::uint64_t cache_bytes)
      : spec_(table.spec()), cache_(table, cache_bytes) {}

  [[nodiscard]] Method method() const override { return Method::table; }
  [[nodiscard]] bool knows_values() const override { return !spec_.outcomes; }
  /// The row must be no longer than the table's.
  std::uint64_t value(const std::string& row) override;
  std::vector<RowMove> moves_to(const std::string& row, std::uint64_t target) override;

 private:
  TableSpec spec_;
  ChunkCache cache_;
};

}  // namespace nimsweep
