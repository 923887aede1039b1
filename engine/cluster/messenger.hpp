#pragma once

#include "sweep/solver.hpp"

namespace nimsweep {

/// Runs this rank's solver while one more thread moves its parcels by MPI. All ranks call it, and
/// all throw if one fails or is told to stop. Returns the census of this rank's blocks.
Census solve_with_other_ranks(Solver& solver, const Plan& plan, const Progress& progress);

}  // namespace nimsweep
