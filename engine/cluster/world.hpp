#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "base/error.hpp"

namespace nimsweep {

/// The processes of this run: the MPI ranks, or just this one. Except where it says otherwise, all
/// ranks must call a method together.
class World {
 public:
  /// Starts MPI if mpirun or srun launched this process. That takes a while, so it holds the stop
  /// signals, for the caller to let go once it knows what they are to do.
  void join();
  /// Ends MPI, and returns this process's exit code. Rank 0 carries the verdict, so that a launcher
  /// reports it once. A rank that failed without the others knowing aborts them all.
  int leave(ExitCode code);

  [[nodiscard]] bool launched() const { return joined_; }
  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] int ranks_on_node() const { return ranks_on_node_; }
  /// Whether this rank is the one to print the error that it has caught.
  [[nodiscard]] bool speaks() const { return rank_ == 0 || !failure_shared_; }

  /// Runs `work` and returns its result. If it throws on any rank, all throw that one error.
  template <class Work>
  auto agree(const Work& work) {
    if constexpr (std::is_void_v<decltype(work())>) {
      agree([&] { return work(), true; });
    } else {
      std::optional<decltype(work())> result;
      std::exception_ptr error;
      try {
        result.emplace(work());
      } catch (...) {
        error = std::current_exception();
      }
      share(error);
      return std::move(result).value();
    }
  }

  /// Replaces each number by its sum, modulo 2^64, or its minimum over all ranks.
  void sum(std::vector<std::uint64_t>& numbers) const;
  void minimum(std::vector<std::uint64_t>& numbers) const;
  /// Gives every rank the text that rank `from` has.
  void broadcast(std::string& text, int from) const;

 private:
  void share(const std::exception_ptr& error);

  bool joined_ = false;
  bool failure_shared_ = false;
  int rank_ = 0;
  int size_ = 1;
  int ranks_on_node_ = 1;
};

World& world();

}  // namespace nimsweep
