#include "cluster/signals.hpp"

#include <atomic>
#include <csignal>

#include "base/stop_signals.hpp"

namespace nimsweep {
namespace {

std::atomic<bool> requested = false;

}  // namespace

void hold_stop_signals(bool held) {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : kStopSignals) sigaddset(&signals, signal);
  pthread_sigmask(held ? SIG_BLOCK : SIG_UNBLOCK, &signals, nullptr);
}

void catch_stop_signals() {
  for (const int signal : kStopSignals) {
    const auto before = std::signal(signal, [](int) { requested = true; });
    if (signal == SIGHUP && before == SIG_IGN) std::signal(signal, SIG_IGN);  // Under nohup
  }
}

bool stop_requested() {
  return requested;
}

}  // namespace nimsweep
