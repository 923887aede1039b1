#pragma once

#include "query/row_solver.hpp"

namespace nimsweep {

/// Outcomes of the number game for numbers of any length whose digits are all 0 or 1.
class BinaryRule final : public RowSolver {
 public:
  static bool covers(const Rules& rules, const std::string& row);

  [[nodiscard]] Method method() const override { return Method::binary_rule; }
  [[nodiscard]] bool knows_values() const override { return false; }
  std::uint64_t value(const std::string& row) override;
  std::vector<RowMove> moves_to(const std::string& row, std::uint64_t target) override;
};

}  // namespace nimsweep
