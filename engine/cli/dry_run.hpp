#pragma once

#include "cluster/job.hpp"

namespace nimsweep::cli {

/// Prints what a sweep would need on this many ranks.
void print_dry_run(const SweepJob& job, int ranks, bool json);

}  // namespace nimsweep::cli
