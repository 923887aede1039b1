// Sums of rows of digits.
//
// By the Sprague-Grundy theorem the value of a sum is the XOR of its rows' values, and a move wins
// when it takes a row of value g to g XOR that sum. Under `loses`, whoever empties any row loses,
// so nobody does so by choice: the sum is in normal play, without those moves.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "query/binary_rule.hpp"
#include "query/box_solver.hpp"
#include "query/closed_form.hpp"
#include "query/digit_notation.hpp"
#include "query/table_lookup.hpp"

namespace nimsweep {
namespace {

/// Lowering the first digit of 10101 and erasing its second 0 both leave 101. No other two moves
/// can meet, so this leaves one move to each option.
void drop_repeated_option(const Rules& rules, const std::string& row, std::vector<RowMove>& moves) {
  if (moves.empty() || moves[0] != RowMove{0, 0}) return;
  const std::string option = row_after(rules, row, moves[0]);
  if (row.starts_with(option)) std::erase(moves, RowMove{option.size(), RowMove::kErase});
}

class DigitGame final : public Game {
 public:
  DigitGame(const Rules& rules, const Means& means)
      : rules_(rules),
        table_(means.table),
        closed_form_(rules, means.memory),
        boxes_(rules, means) {
    if (table_ != nullptr) lookup_.emplace(*table_, means.memory.bytes / 2);
  }

  [[nodiscard]] std::string rules() const override {
    return describe(rules_) + (last_move_wins() ? "; whoever erases the last digit of all wins"
                                                : "; whoever empties any row loses");
  }

  [[nodiscard]] std::string_view how_to_move() const override {
    return "A move lowers one digit, or erases a 0 and all the digits after it.\n"
           "Type the new position, or a short move: 1>0 lowers the 1 to 0; 'erase' erases.\n";
  }

  [[nodiscard]] bool last_move_wins() const override {
    return rules_.last_digit == LastDigit::wins;
  }

  [[nodiscard]] bool is_over(const Position& position) const override {
    const std::size_t emptied = std::count(position.begin(), position.end(), "");
    return last_move_wins() ? emptied == position.size() : emptied > 0;
  }

  [[nodiscard]] Position after(Position position, const Move& move) const override {
    position[move.part] = row_after(rules_, position[move.part], in_row(move));
    return position;
  }

  [[nodiscard]] std::vector<Move> candidates(const Position& position) const override {
    std::vector<Move> moves;
    for (std::size_t part = 0; part < position.size(); ++part) {
      for (const RowMove move : all_moves(position[part])) moves.push_back(in_part(part, move));
    }
    return moves;
  }

  [[nodiscard]] Position parse(std::string_view text) const override {
    return parse_rows(rules_, text);
  }

  [[nodiscard]] std::string text(const Position& position) const override {
    std::string text;
    for (const std::string& row : position) {
      text += (text.empty() ? "" : " + ") + (row.empty() ? "(empty)" : row);
    }
    return text;
  }

  [[nodiscard]] Move parse_move(const Position& position, std::string_view text) const override {
    return parse_digit_move(rules_, position, text);
  }

  [[nodiscard]] std::string in_words(const Position& position, const Move& move) const override {
    return digit_move_in_words(position, move);
  }

  [[nodiscard]] std::string list_moves(const Position& position) const override {
    std::string lines;
    for (const Move& move : candidates(position)) {
      lines += fmt::format("  {:11} {}: {}\n", short_form(position, move), in_words(position, move),
                           text(after(position, move)));
    }
    return lines;
  }

  void check(const Position& position) const override {
    if (table_ != nullptr) return check_in_table(position);
    if (!rules_.drops() || binary_rule_covers(position)) return;
    for (const std::string& row : position) boxes_.require_fit(row);
  }

  void prepare(std::span<const Position> positions, Reach reach) override {
    if (table_ != nullptr || !rules_.drops()) return;
    std::vector<std::string> rows;
    for (const Position& position : positions) {
      for (const std::string& row : position) {
        if (boxes_.fits(row)) rows.push_back(row);
      }
    }
    boxes_.prepare(std::move(rows), reach);
  }

  Answer answer(const Position& position) override {
    RowSolver& solver = solver_for(position);
    const std::vector<std::uint64_t> values = row_values(position);
    std::uint64_t sum = 0;
    for (const std::uint64_t value : values) sum ^= value;
    Answer answer{solver.method(), sum == 0, std::nullopt, {}};
    if (solver.knows_values()) answer.value = std::to_string(sum);
    for (std::size_t part = 0; part < position.size() && sum != 0; ++part) {
      if (position[part].empty()) continue;
      std::vector<RowMove> moves = solver.moves_to(position[part], values[part] ^ sum);
      drop_repeated_option(rules_, position[part], moves);
      for (const RowMove move : moves) answer.winning_moves.push_back(in_part(part, move));
    }
    return answer;
  }

  std::string working(const Position& position) override {
    if (position.size() == 1) return "";
    const std::vector<std::uint64_t> values = row_values(position);
    return fmt::format("The rows' values add by XOR: {}\n", fmt::join(values, " xor "));
  }

 private:
  [[nodiscard]] bool binary_rule_covers(const Position& position) const {
    return position.size() == 1 && BinaryRule::covers(rules_, position[0]);
  }

  void check_in_table(const Position& position) const {
    const TableSpec& spec = table_->spec();
    if (spec.outcomes && position.size() > 1) {
      throw Refusal("outcomes do not add, so a sum needs a table of values, or no --table");
    }
    for (const std::string& row : position) {
      if (row.size() <= static_cast<std::size_t>(spec.digits)) continue;
      throw Refusal(fmt::format("{} has {} digits, but the table ends at {}; leave out --table",
                                excerpt(row), row.size(), spec.digits));
    }
  }

  RowSolver& solver_for(const Position& position) {
    if (lookup_) return *lookup_;
    if (!rules_.drops()) return closed_form_;
    if (binary_rule_covers(position) && !boxes_.knows(position[0])) return binary_rule_;
    return boxes_;
  }

  std::vector<std::uint64_t> row_values(const Position& position) {
    RowSolver& solver = solver_for(position);
    std::vector<std::uint64_t> values;
    for (const std::string& row : position) values.push_back(row.empty() ? 0 : solver.value(row));
    return values;
  }

  Rules rules_;
  const TableReader* table_;
  std::optional<TableLookup> lookup_;
  ClosedForm closed_form_;
  BoxSolver boxes_;
  BinaryRule binary_rule_;
};

}  // namespace

std::unique_ptr<Game> digit_game(const Rules& rules, const Means& means) {
  return std::make_unique<DigitGame>(rules, means);
}

}  // namespace nimsweep
