#include <algorithm>
#include <map>
#include <random>
#include <set>

#include "catch.hpp"
#include "nim/check.hpp"
#include "nim/dense.hpp"
#include "nim/sorted_solver.hpp"
#include "vector_paths.hpp"

using namespace nimsweep;
using namespace nimsweep::nim;

namespace {

/// Every sorted list, smallest heap first, in table order.
std::vector<Heaps> all_lists(int heaps, int max_heap) {
  std::vector<Heaps> lists;
  for (Heaps list(heaps, 0); list.back() <= max_heap;) {
    lists.push_back(list);
    int i = 0;
    while (i + 1 < heaps && list[i] == list[i + 1]) ++i;
    ++list[i];
    std::fill_n(list.begin(), i, 0);
  }
  return lists;
}

/// Values by rank, from the definition.
std::vector<unsigned> by_definition(const NimGame& game) {
  std::map<Heaps, unsigned> known;
  std::vector<unsigned> values;
  for (const Heaps& list : all_lists(game.heaps, game.max_heap)) {
    std::set<unsigned> seen;
    for (int i = 0; i < game.heaps; ++i) {
      for (int left = 0; left < list[i]; ++left) {
        Heaps option = list;
        option[i] = left;
        std::sort(option.begin(), option.end());
        seen.insert(known.at(option));
      }
    }
    unsigned value = seen.empty() && game.play == Play::misere ? 1 : 0;
    while (seen.contains(value)) ++value;
    values.push_back(known[list] = value);
  }
  return values;
}

/// With -1 for kNone.
std::vector<unsigned> entries_of(const SortedTable& table) {
  return table.visit([]<class Entry>(std::span<Entry> entries) {
    std::vector<unsigned> wide(entries.begin(), entries.end());
    std::replace(wide.begin(), wide.end(), unsigned{kNone<Entry>}, -1U);
    return wide;
  });
}

/// The table of outcomes that goes with a table of values.
std::vector<unsigned> rows_of(const NimGame& game, const std::vector<unsigned>& values) {
  std::vector<unsigned> rows;
  std::size_t rank = 0;
  for (const Heaps& list : all_lists(game.heaps, game.max_heap)) {
    if (list.front() == 0) rows.push_back(-1U);
    if (values[rank++] == 0) rows.back() = list.front();
  }
  return rows;
}

Verdict verdict_on(const SortedTable& table, Statement statement) {
  return check_sorted(table, {statement}, 2).verdicts.at(0);
}

Heaps first_counterexample(const Verdict& verdict) {
  return verdict.first ? verdict.first->heaps : Heaps{};
}

}  // namespace

TEST_CASE("a cursor gives the ranks of a list, its lines and its options") {
  const auto [heaps, max_heap] = GENERATE(std::pair{1, 5}, std::pair{4, 5}, std::pair{7, 2});
  const Order order(heaps, max_heap);
  const std::vector<Heaps> lists = all_lists(heaps, max_heap);
  REQUIRE(order.lists(heaps) == lists.size());
  for (Cursor cursor(order, heaps, 0); cursor.rank() < lists.size(); cursor.next()) {
    const Heaps& list = lists[cursor.rank()];
    REQUIRE(cursor.heaps() == list);
    REQUIRE(Cursor(order, heaps, cursor.rank()).heaps() == list);
    REQUIRE(order.rank(list) == cursor.rank());
    for (std::size_t i = 0; i < cursor.runs().size(); ++i) {
      const Run& run = cursor.runs()[i];
      Heaps moved = list;
      for (int& left = moved[run.after]; left-- > 0;) {
        REQUIRE(cursor.rank_after_move(i, left) == order.rank(moved));
      }
      moved.erase(moved.begin() + run.after);
      REQUIRE(cursor.line(run) == order.rank(moved));
    }
  }
}

TEST_CASE("every Nim solver agrees with the definition") {
  const auto [heaps, max_heap] =
      GENERATE(std::pair{1, 0}, std::pair{1, 127}, std::pair{2, 9}, std::pair{3, 9},
               std::pair{4, 6}, std::pair{5, 0}, std::pair{6, 4}, std::pair{13, 1});
  const NimGame game{heaps, max_heap, GENERATE(Play::misere, Play::normal)};
  CAPTURE(describe(game));
  const std::vector<unsigned> values = by_definition(game);
  on_every_vector_path([&] {
    CHECK(entries_of(DenseTable(game, 3).sorted()) == values);
    for (const bool general : {false, true}) {
      CHECK(entries_of(solve_sorted({game}, {1, general})) == values);
      if (game.heaps == 1) continue;
      CHECK(entries_of(solve_sorted({game, true}, {1, general})) == rows_of(game, values));
    }
  });
}

TEST_CASE("sorted and dense solvers agree for any kernel, block depth and thread count", "[slow]") {
  const auto [heaps, max_heap] =
      GENERATE(std::pair{2, 127}, std::pair{3, 64}, std::pair{3, 63}, std::pair{4, 33},
               std::pair{5, 17}, std::pair{6, 8}, std::pair{11, 2});
  const NimGame game{heaps, max_heap, GENERATE(Play::misere, Play::normal)};
  const std::vector<unsigned> values = entries_of(DenseTable(game, 2).sorted());
  const std::vector<unsigned> rows = rows_of(game, values);
  std::mt19937 random(heaps + max_heap);
  for (int trial = 0; trial < 4; ++trial) {
    const Tuning tuning{1 + trial, trial % 2 == 0, static_cast<int>(random() % heaps)};
    CAPTURE(describe(game), trial);
    on_every_vector_path([&] {
      CHECK(entries_of(solve_sorted({game}, tuning)) == values);
      CHECK(entries_of(solve_sorted({game, true}, tuning)) == rows);
    });
  }
}

TEST_CASE("the outcome check sees a fault at every position") {
  const auto [heaps, max_heap] =
      GENERATE(std::pair{2, 9}, std::pair{3, 6}, std::pair{4, 5}, std::pair{6, 3});
  const NimGame game{heaps, max_heap, GENERATE(Play::misere, Play::normal)};
  const Statement statement = statements_for(game.play).front();
  SortedTable table = solve_sorted({game, true}, {});
  const std::vector<Heaps> lists = all_lists(heaps, max_heap);
  for (const Heaps& list : lists) {
    const Heaps name(list.begin() + 1, list.end());
    std::uint8_t& row = table.entries<std::uint8_t>()[table.order().rank(name)];
    const std::uint8_t solved = row;
    table.flip(list);
    // A new P-position displaces the row's true one, which is then wrong too.
    const bool displaced = solved != kNone<std::uint8_t> && solved != list.front();
    Heaps first = list;
    first.front() = std::min<int>(first.front(), solved);
    CAPTURE(describe(game), list);
    on_every_vector_path([&] {
      const Verdict verdict = verdict_on(table, statement);
      REQUIRE(verdict.checked == lists.size());
      REQUIRE(verdict.counterexamples == (displaced ? 2 : 1));
      REQUIRE(first_counterexample(verdict) == first);
    });
    row = solved;
  }
}

TEST_CASE("the value checks see a fault at every position") {
  const NimGame game{4, 4, GENERATE(Play::misere, Play::normal)};
  const std::vector<Statement> statements = statements_for(game.play);
  SortedTable table = solve_sorted({game}, {});
  for (const Heaps& list : all_lists(game.heaps, game.max_heap)) {
    CAPTURE(describe(game), list);
    std::uint8_t& value = table.entries<std::uint8_t>()[table.order().rank(list)];
    value += 8;
    REQUIRE(first_counterexample(verdict_on(table, statements[1])) == list);
    REQUIRE(verdict_on(table, statements[0]).holds() == (value != 8));
    value -= 8;
  }
}

TEST_CASE("the dense check sees a fault at every ordering") {
  const NimGame game{3, 4, Play::misere};
  for (std::uint64_t index = 0; index < 125; ++index) {
    DenseTable table(game, 1);
    table.flip(table.position_at(index));
    on_every_vector_path([&] {
      const Report report =
          check_dense(table, {Statement::misere_outcome, Statement::misere_value}, 2);
      for (const Verdict& verdict : report.verdicts) {
        REQUIRE(verdict.counterexamples == 1);
        REQUIRE(first_counterexample(verdict) == table.position_at(index));
      }
    });
  }
}

TEST_CASE("tables of values and of outcomes give the same census") {
  const auto [heaps, max_heap] = GENERATE(std::pair{2, 300}, std::pair{3, 40}, std::pair{4, 17},
                                          std::pair{9, 9}, std::pair{90, 2});
  const NimGame game{heaps, max_heap, Play::misere};
  const Report values = check_sorted(solve_sorted({game}, {}), {}, 3);
  const Report outcomes = check_sorted(solve_sorted({game, true}, {}), {}, 2);
  CHECK(values.positions == Order(heaps, max_heap).lists(heaps));
  CHECK(outcomes.positions == values.positions);
  CHECK(outcomes.census == values.census);
}
