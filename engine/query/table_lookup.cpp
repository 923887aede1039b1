#include "query/table_lookup.hpp"

#include "game/indexing.hpp"

namespace nimsweep {

std::uint64_t TableLookup::value(const std::string& row) {
  const int base = spec_.rules.base;
  std::uint64_t number = 0;
  for (const char symbol : row) number = number * base + digit_value(symbol);
  const std::uint64_t index = index_of(spec_.rules, static_cast<int>(row.size()), number);
  if (!spec_.outcomes) return cache_.at(index);
  return cache_.at(index / base) == index % base ? 0 : 1;
}

std::vector<RowMove> TableLookup::moves_to(const std::string& row, std::uint64_t target) {
  std::vector<RowMove> moves = option_moves(spec_.rules, row);
  std::erase_if(moves, [&](RowMove move) {
    return (move.empties() ? 0 : value(row_after(spec_.rules, row, move))) != target;
  });
  return moves;
}

}  // namespace nimsweep
