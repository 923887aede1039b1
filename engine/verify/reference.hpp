#pragma once

#include <cstdint>
#include <vector>

#include "base/progress.hpp"
#include "game/table_spec.hpp"

namespace nimsweep {

/// A table's entries in table order, by the plain solver on one thread. It takes one byte an entry,
/// and throws Refusal if that does not fit.
std::vector<std::uint8_t> solve_reference(const TableSpec& spec, const Progress& progress);

}  // namespace nimsweep
