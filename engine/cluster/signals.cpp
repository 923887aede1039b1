#include "cluster/signals.hpp"

#include <atomic>
#include <csignal>

namespace nimsweep {
namespace {

std::atomic<bool> requested = false;

}  // namespace

void catch_stop_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGUSR1}) {
    const auto before = std::signal(signal, [](int) { requested = true; });
    if (signal == SIGHUP && before == SIG_IGN) std::signal(signal, SIG_IGN);  // Under nohup
  }
}

bool stop_requested() {
  return requested;
}

}  // namespace nimsweep
