#pragma once

#include <atomic>
#include <exception>
#include <stdexcept>
#include <string>

namespace nimsweep {

enum class ExitCode { done = 0, counterexample = 1, refused = 2, failed = 3, stopped = 75 };

/// Every message is one line that names the cause and, where there is one, the remedy.
class Error : public std::runtime_error {
 public:
  Error(ExitCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  [[nodiscard]] ExitCode code() const { return code_; }

 private:
  ExitCode code_;
};

/// Bad arguments or input, a missing file, or a request that cannot fit.
struct Refusal : Error {
  explicit Refusal(const std::string& message) : Error(ExitCode::refused, message) {}
};

/// Trouble on the way: disk, memory, an unreadable or incomplete table.
struct Failure : Error {
  explicit Failure(const std::string& message) : Error(ExitCode::failed, message) {}
};

/// Carries the first exception out of a parallel region, which none may leave by itself.
class FirstError {
 public:
  /// Runs `work` unless an earlier piece of work has thrown.
  template <class Work>
  void guard(const Work& work) noexcept {
    if (failed()) return;
    try {
      work();
    } catch (...) {
      if (!failed_.exchange(true)) error_ = std::current_exception();
    }
  }
  [[nodiscard]] bool failed() const { return failed_.load(std::memory_order_relaxed); }
  /// Call after the threads have joined.
  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  std::atomic<bool> failed_ = false;
  std::exception_ptr error_;
};

}  // namespace nimsweep
