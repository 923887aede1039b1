#include "game/table_spec.hpp"

#include <fmt/format.h>

#include "game/indexing.hpp"

namespace nimsweep {

Range TableSpec::part(int index) const {
  if (nim) return {0, power(nim->max_heap + 1, nim->heaps)};
  return {length_start(rules, index + 1) / positions_per_entry(),
          length_size(rules, index + 1) / positions_per_entry()};
}

int TableSpec::part_at(std::uint64_t entry) const {
  return nim ? 0 : length_at(rules, entry * positions_per_entry()) - 1;
}

std::uint64_t TableSpec::leaf_size() const {
  constexpr std::uint64_t kLargest = 4096;
  return nim ? kLargest : power(rules.base, floor_log(rules.base, kLargest));
}

std::string describe(const TableSpec& spec) {
  if (spec.nim) return "values of " + describe(*spec.nim);
  return fmt::format("{} of {}, up to {} digit{}", spec.outcomes ? "outcomes" : "values",
                     describe(spec.rules), spec.digits, spec.digits == 1 ? "" : "s");
}

}  // namespace nimsweep
