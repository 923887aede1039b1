// Sorted heap lists: their order, their ranks and the lines through them.
//
// Write a list of n heaps from the largest down, a_n >= ... >= a_1, so that a heap's place counts
// the heaps from it to the end. Lists are in lexicographic order: (0,0) (1,0) (1,1) (2,0) ... With
// below(j, h) = C(h + j - 1, j), the number of lists of j heaps that are all below h,
//
//   rank = below(n, a_n) + ... + below(1, a_1).
//
// A line is all lists that differ in one heap only. It is named by the rank of the other n - 1.
// A move goes down a line, and lowers the rank.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace nimsweep::nim {

/// The sizes of a position's heaps.
using Heaps = std::vector<int>;

/// How many sorted lists there are. It is exact for any number that fits in memory, and may be far
/// beyond any integer type.
double count_lists(int heaps, int max_heap);

class Order {
 public:
  /// For lists of up to `heaps` heaps, of which there must be fewer than 2^64.
  Order(int heaps, int max_heap);

  [[nodiscard]] int max_heap() const { return max_heap_; }
  /// For `heap` up to max_heap + 1.
  [[nodiscard]] std::uint64_t below(int heaps, int heap) const {
    return below_[static_cast<std::size_t>(heaps) * (max_heap_ + 2) + heap];
  }
  [[nodiscard]] std::uint64_t lists(int heaps) const { return below(heaps, max_heap_ + 1); }
  /// The heaps may come in any order.
  [[nodiscard]] std::uint64_t rank(Heaps heaps) const;

 private:
  int max_heap_;
  std::vector<std::uint64_t> below_;
};

/// Equal heaps, at the places from `place` down to `after` + 1.
struct Run {
  int heap;
  int place;
  int after;
  std::uint64_t gap;  ///< The list's rank less that of its line along one of these heaps

  [[nodiscard]] int count() const { return place - after; }
};

/// Steps through sorted lists in order, in constant time a step however many heaps there are.
///
/// It can leave the last `tail` heaps open. It then steps through heads, each of which stands for
/// the `span()` lists from `rank()` on. A run's gap is the same for all of them, so along a heap of
/// the head, consecutive lists lie on consecutive lines.
class Cursor {
 public:
  /// Starts at the head of the list with this rank. `tail` is less than `heaps`.
  Cursor(const Order& order, int heaps, std::uint64_t rank, int tail = 0);

  /// From the largest heap down.
  [[nodiscard]] std::span<const Run> runs() const { return {runs_.data(), size_}; }
  [[nodiscard]] const Run& last() const { return runs_[size_ - 1]; }
  [[nodiscard]] std::uint64_t rank() const { return rank_; }
  [[nodiscard]] std::uint64_t span() const { return order_->below(tail_, last().heap + 1); }
  [[nodiscard]] std::uint64_t line(const Run& run) const { return rank_ - run.gap; }
  /// The line of the first list along a heap of the tail.
  [[nodiscard]] std::uint64_t tail_line() const { return rank_ - gap_after(last()); }
  [[nodiscard]] int stones() const;
  /// From the smallest up.
  [[nodiscard]] Heaps heaps() const;

  /// With no tail: the rank of the list reached by lowering one heap of a run to `heap`.
  [[nodiscard]] std::uint64_t rank_after_move(std::size_t run, int heap) const {
    int place = runs_[run].after + 1;
    std::uint64_t rank = rank_ - order_->below(place, runs_[run].heap);
    // The runs that it sinks past rise by one place.
    for (++run; run < size_ && runs_[run].heap > heap; ++run) {
      rank += order_->below(place, runs_[run].heap);
      place = runs_[run].after + 1;
      rank -= order_->below(place, runs_[run].heap);
    }
    return rank + order_->below(place, heap);
  }

  /// Adds a stone to the first heap of the last run, and empties the others.
  void next() {
    rank_ += span();
    const Run raised = runs_[--size_];
    append(raised.heap + 1, raised.place, raised.place - 1);
    if (raised.count() > 1) append(0, raised.place - 1, tail_);
  }

 private:
  [[nodiscard]] std::uint64_t gap_after(const Run& run) const {
    return run.gap - order_->below(run.after, run.heap);
  }

  void append(int heap, int place, int after) {
    if (size_ > 0 && last().heap == heap) {
      runs_[size_ - 1].after = after;
      return;
    }
    const std::uint64_t gap = (size_ > 0 ? gap_after(last()) : 0) + order_->below(place, heap);
    runs_[size_++] = {heap, place, after, gap};
  }

  const Order* order_;
  int tail_;
  std::uint64_t rank_ = 0;
  std::vector<Run> runs_;
  std::size_t size_ = 0;
};

}  // namespace nimsweep::nim
