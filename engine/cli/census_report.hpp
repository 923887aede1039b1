// The census as `sweep` and `info` print it.
#pragma once

#include "census/census.hpp"
#include "cli/json.hpp"

namespace nimsweep::cli {

/// The game's attributes, then `positions`, `digest`, `lengths` and, for values, `first_index`.
Json census_json(const TableSpec& spec, const Census& census);

/// A title, then a line for each length.
void print_census(const TableSpec& spec, const Census& census);

}  // namespace nimsweep::cli
