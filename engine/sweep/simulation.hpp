#pragma once

#include "sweep/plan.hpp"

namespace nimsweep {

struct Simulation {
  double efficiency;  ///< The share of all threads' time spent solving
  double coverage;    ///< The share of the blocks simulated: below 1 only for the largest plans
};

/// Runs every rank's real Schedule against a clock. A block takes 0.75 to 1.25 units of time, from
/// a fixed seed, and news between ranks takes half a unit. Bandwidth is taken to be enough.
Simulation simulate(const Plan& plan);

}  // namespace nimsweep
