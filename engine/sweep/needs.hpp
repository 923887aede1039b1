// What a plan will cost, worked out without allocating anything.
#pragma once

#include <cstdint>

#include "kernel/kernel.hpp"
#include "sweep/plan.hpp"

namespace nimsweep {

/// The peak memory of a rank, in bytes. It errs on the high side.
double memory_per_rank(const Plan& plan, KernelKind kernel);

/// The same for writing the index of its shards, which comes after the solver's memory is freed.
double memory_for_index(const Plan& plan);

/// The bytes that all ranks together send.
double network_traffic(const Plan& plan);

/// Gives the plan the fastest footprint that fits in `limit`, or else the smallest there is.
/// Returns whether it fits.
bool fit_memory(Plan& plan, KernelKind kernel, std::uint64_t limit, bool may_read_shards);

}  // namespace nimsweep
