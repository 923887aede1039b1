// One rank's share of a sweep: threads take blocks from the schedule, run the kernel on them, pass
// their lines on, and give their entries to the store, the census and the archive.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <unordered_map>

#include "base/progress.hpp"
#include "kernel/kernel.hpp"
#include "sweep/schedule.hpp"
#include "sweep/store.hpp"

namespace nimsweep {

/// An input of a later block, on its way to the rank that needs it.
struct Parcel {
  static constexpr int kEntries = -1;

  std::uint64_t block = 0;  ///< That reads the line, or whose entries these are
  int axis = kEntries;      ///< The line's place in Plan::lines
  Line planes;              ///< Entries are one plane, as the store packs them
};

class Solver {
 public:
  using Send = std::function<void(int rank, Parcel parcel)>;

  /// `kernel` is one of vector_kernels().
  Solver(const Plan& plan, int rank, KernelKind kernel, Archive& archive);

  /// Returns the census of the blocks solved here, once they are all finished or `stop` is called.
  /// An exception from `progress` stops it too, and is passed on. A single rank never sends.
  Census run(const Progress& progress, const Send& send = {});

  // These may be called from another thread while `run` is under way.
  void receive(Parcel parcel);
  void advance(std::uint64_t frontier);
  [[nodiscard]] std::uint64_t frontier();
  /// Whether a thread has no block, and there is none for it to take.
  [[nodiscard]] bool starved();
  void stop();
  [[nodiscard]] PlanePool& pool() { return pool_; }

 private:
  class Worker;
  struct Task {
    std::uint64_t block;
    std::vector<Line> lines;
  };
  /// Waits for a block. False if there will be no more.
  bool take(Task& task);
  void finish(std::uint64_t block);
  void wake();

  const Plan& plan_;
  int rank_;
  KernelKind kernel_;
  Archive& archive_;
  PlanePool pool_;
  Store store_;

  std::mutex mutex_;  ///< Guards the four below
  Schedule schedule_;
  std::unordered_map<std::uint64_t, std::vector<Line>> arrived_;
  int busy_threads_ = 0;
  bool stopped_ = false;
  std::condition_variable changed_;
};

/// Runs a whole sweep in this process, with any kernel that choose_kernel accepts.
Census sweep(const Plan& plan, KernelKind kernel, Archive& archive, const Progress& progress);

}  // namespace nimsweep
