// Stopping a resumable sweep on a signal.
#pragma once

#include "base/error.hpp"

namespace nimsweep {

/// While they are held, the stop signals wait. Threads that start meanwhile never get them.
void hold_stop_signals(bool held);

/// From now on SIGINT, SIGTERM, SIGHUP and SIGUSR1 ask for a stop, and do not end the process.
void catch_stop_signals();

bool stop_requested();

struct Stopped : Error {
  Stopped()
      : Error(ExitCode::stopped,
              "stopped by a signal; the finished shards are saved, and the same command resumes") {}
};

}  // namespace nimsweep
