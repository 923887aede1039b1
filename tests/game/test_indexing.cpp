#include "catch.hpp"
#include "game/indexing.hpp"
#include "game/table_spec.hpp"

using namespace nimsweep;

TEST_CASE("positions are ordered by length and then by number") {
  const Rules keep{10, LeadingZeros::keep};
  CHECK(to_text(position_at(keep, 9)) == "9");
  CHECK(to_text(position_at(keep, 10)) == "00");
  CHECK(to_text(position_at(keep, 117)) == "007");
  CHECK(to_text(position_at(Rules{}, 314'159'265'358)) == "314159265358");
  CHECK(to_text(position_at(Rules{36}, 1295)) == "zz");
  CHECK(table_size(keep, 3) == 1110);
  CHECK(TableSpec{keep, 3, true}.part(2) == Range{11, 100});
}

TEST_CASE("indexing is a bijection up to the longest length") {
  for (int base = kMinBase; base <= kMaxBase; ++base) {
    for (const auto zeros : {LeadingZeros::drop, LeadingZeros::keep}) {
      const Rules rules{base, zeros};
      const std::uint64_t last = table_size(rules, max_length(base)) - 1;
      CHECK(position_at(rules, last) == Digits(max_length(base), base - 1));
      for (std::uint64_t index = last; index > 0; index /= 3) {
        REQUIRE(index_of(rules, position_at(rules, index)) == index);
      }
    }
  }
}
