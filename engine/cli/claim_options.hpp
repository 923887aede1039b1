// What check and export share: the tables that a claim is about, and the positions to go through.
#pragma once

#include <vector>

#include "claim/scan.hpp"
#include "claim/tables.hpp"
#include "cli/arguments.hpp"

namespace nimsweep::cli {

/// --length, --with, --memory, --threads
std::vector<Option> claim_options();

claim::Tables tables_from(const Arguments& arguments);

/// Without a progress callback.
claim::Scan scan_from(const Arguments& arguments, const TableSpec& spec);

}  // namespace nimsweep::cli
