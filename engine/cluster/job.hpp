// A whole sweep, from the request to the finished table, on one rank or many.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "base/progress.hpp"
#include "census/census.hpp"
#include "kernel/kernel.hpp"
#include "sweep/plan.hpp"
#include "table/output.hpp"

namespace nimsweep {

struct SweepJob {
  TableSpec spec;
  KernelKind kernel = KernelKind::automatic;
  int threads = 1;  ///< For each rank
  std::optional<Output> output;
  bool shards = false;  ///< Implied by MPI, by `memory`, and by shards that are there to resume
  std::optional<std::uint64_t> memory;  ///< For each rank
};

struct SweepResult {
  Census census;
  KernelKind kernel;
  int threads;
  std::uint64_t shards;          ///< 0 unless the table is sharded
  std::uint64_t kept_shards;     ///< From an earlier run
  std::uint64_t kept_positions;  ///< In those
};

/// Fits the plan to `limit` as far as the job allows, and returns the most that a rank then needs.
double fit_job(const SweepJob& job, Plan& plan, std::uint64_t limit);

/// All ranks call it, and all get the result or the same error. `note` is given a line when the
/// sweep resumes.
SweepResult run_sweep(const SweepJob& request, const Progress& progress,
                      const std::function<void(const std::string&)>& note);

}  // namespace nimsweep
