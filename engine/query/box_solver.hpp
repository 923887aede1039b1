#pragma once

#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "query/box.hpp"
#include "query/row_solver.hpp"

namespace nimsweep {

/// Solves numbers (`drop`) from the rules, by the boxes under them.
class BoxSolver final : public RowSolver {
 public:
  BoxSolver(const Rules& rules, Means means) : rules_(rules), means_(std::move(means)) {}

  [[nodiscard]] bool fits(const std::string& row) const;
  /// Throws Refusal, with the size, unless the row fits.
  void require_fit(const std::string& row) const;

  /// Solves rows that fit, and forgets all earlier ones. Rows share a box where that is less work.
  void prepare(std::vector<std::string> rows, Reach reach);
  /// Whether the row is within the reach of the last `prepare`. The methods below take no other.
  [[nodiscard]] bool knows(const std::string& row) const { return look_up(row).has_value(); }

  [[nodiscard]] Method method() const override { return Method::box; }
  std::uint64_t value(const std::string& row) override { return look_up(row).value().value; }
  std::vector<RowMove> moves_to(const std::string& row, std::uint64_t target) override;

 private:
  struct Plan;

  [[nodiscard]] Plan plan_for(std::span<const std::string> rows) const;
  [[nodiscard]] std::optional<RowValues> look_up(const std::string& row) const;

  Rules rules_;
  Means means_;
  std::vector<Box> boxes_;                            ///< For a whole game
  std::unordered_map<std::string, RowValues> noted_;  ///< For single rows, whose boxes are freed
};

}  // namespace nimsweep
