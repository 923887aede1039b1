#pragma once

#include <array>
#include <csignal>

namespace nimsweep {

/// The signals by which a user or a batch system asks a run to end.
inline constexpr std::array kStopSignals{SIGINT, SIGTERM, SIGHUP, SIGUSR1};

}  // namespace nimsweep
