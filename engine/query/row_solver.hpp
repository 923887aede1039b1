#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "query/game.hpp"
#include "query/row.hpp"

namespace nimsweep {

/// One way to the value of a row. Rows are as `parse_row` gives them, and never empty.
class RowSolver {
 public:
  RowSolver() = default;
  RowSolver(const RowSolver&) = delete;
  RowSolver& operator=(const RowSolver&) = delete;
  virtual ~RowSolver() = default;

  [[nodiscard]] virtual Method method() const = 0;
  /// If not, it knows outcomes only, and gives every N-position the value 1.
  [[nodiscard]] virtual bool knows_values() const { return true; }

  virtual std::uint64_t value(const std::string& row) = 0;
  /// The moves to options of value `target`, in the order of `option_moves`.
  virtual std::vector<RowMove> moves_to(const std::string& row, std::uint64_t target) = 0;
};

}  // namespace nimsweep
