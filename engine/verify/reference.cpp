#include "verify/reference.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/machine.hpp"
#include "verify/plain_solver.hpp"

namespace nimsweep {

std::vector<std::uint8_t> solve_reference(const TableSpec& spec, const Progress& progress) {
  constexpr std::uint64_t kReportEvery = 1 << 18;
  const std::uint64_t size = spec.entries();
  require_memory(static_cast<double>(size), "the reference solver", "ask for a smaller table");
  std::vector<std::uint8_t> entries(size);
  const auto read = [data = entries.data()](std::size_t /*move*/, std::uint64_t index) {
    return data[index];
  };
  PlainSolver solver(spec);
  for (std::uint64_t entry = 0; entry < size; ++entry, solver.advance()) {
    const int due = solver.solve(read);
    if (due >= kFillValue) {
      throw Failure(fmt::format("{} has value {}, which a table cannot hold; ask for fewer digits",
                                solver.position(), due));
    }
    entries[entry] = due;
    if (entry % kReportEvery == 0) progress(entry * spec.positions_per_entry(), spec.positions());
  }
  progress(spec.positions(), spec.positions());
  return entries;
}

}  // namespace nimsweep
