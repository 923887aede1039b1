#include <random>
#include <set>

#include "base/error.hpp"
#include "catch.hpp"
#include "grid/grid.hpp"
#include "vector_paths.hpp"

using namespace nimsweep;

namespace {

struct Extra {
  Range run;
  unsigned value;
};

/// The mex of every option, one at a time.
std::vector<std::uint16_t> by_definition(const std::vector<int>& radices, std::size_t size,
                                         const std::vector<Extra>& extras) {
  std::vector<std::uint16_t> values(size);
  for (std::size_t entry = 0; entry < size; ++entry) {
    std::set<unsigned> seen;
    std::size_t stride = size;
    for (const int radix : radices) {
      stride /= radix;
      for (std::size_t back = entry / stride % radix; back > 0; --back) {
        seen.insert(values[entry - back * stride]);
      }
    }
    for (const auto& [run, value] : extras) {
      if (entry >= run.first && entry < run.end()) seen.insert(value);
    }
    while (seen.contains(values[entry])) ++values[entry];
  }
  return values;
}

}  // namespace

TEST_CASE("the grid solver agrees with the definition for any block size and thread count") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 60; ++trial) {
    Grid grid;
    std::size_t size = 1;
    for (auto axes = random() % 8; axes > 0 && size < 100; --axes) {
      grid.radices.push_back(static_cast<int>(1 + random() % 6));
      size *= grid.radices.back();
    }
    // Most small values are taken nearly everywhere, which pushes the mex across several bands.
    std::vector<Extra> extras;
    for (unsigned value = 0, count = trial % 3 * 150; value < count; ++value) {
      if (random() % 50 != 0) extras.push_back({{random() % 40 == 0 ? size / 2 : 0, size}, value});
    }
    for (int i = 0; i < 20; ++i) {
      extras.push_back({{random() % size, random() % 9}, static_cast<unsigned>(random() % 8)});
    }
    grid.extra_options = [&](OptionMasks& masks) {
      for (const auto& [run, value] : extras) masks.add(run, value);
    };
    grid.block_limit = 1 + random() % size;
    CAPTURE(trial, grid.radices, grid.block_limit);
    const std::vector<std::uint16_t> expected = by_definition(grid.radices, size, extras);
    on_every_vector_path([&] {
      std::vector<std::uint16_t> values(size);
      solve_grid(grid, values, 1 + trial % 4);
      REQUIRE(values == expected);
    });
  }
}

TEST_CASE("a value too large for its entry is an error") {
  std::vector<std::uint8_t> values(255);
  solve_grid({{255}}, values);
  CHECK(values.back() == 254);
  values.resize(256);
  CHECK_THROWS_AS(solve_grid({{256}}, values), Failure);
}
