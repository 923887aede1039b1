// A sorted list of K heaps with runs of r_1, r_2, ... equal heaps has K! / (r_1! r_2! ...)
// orderings. That is the product over its runs of C(heaps so far, r_i), which needs no division.
// No count passes (max_heap + 1)^K, so 128 bits serve wherever that fits.
#include "nim/tally.hpp"

#include <array>
#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>

namespace nimsweep::nim {
namespace {

using Big = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                          boost::multiprecision::et_off>;

double count_bits(const NimGame& game) {
  return game.heaps * std::log2(game.max_heap + 1);
}

template <class Number>
class TallyOf final : public Tally {
 public:
  explicit TallyOf(const NimGame& game)
      : game_(game),
        by_largest_(game.max_heap + 1),
        by_stones_(static_cast<std::size_t>(game.heaps) * game.max_heap + 1) {
    for (int n = 0; n <= game.heaps; ++n) {
      std::vector<Number> row(n + 1, 1);
      for (int r = 1; r < n; ++r) row[r] = binomial_.back()[r - 1] + binomial_.back()[r];
      binomial_.push_back(std::move(row));
    }
  }

  void add(const Cursor& head, std::span<const Ending> endings) override {
    Number closed = 1;  // For the runs that no ending can lengthen
    int placed = 0;
    for (const Run& run : head.runs().first(head.runs().size() - 1)) {
      placed += run.count();
      closed *= binomial_[placed][run.count()];
    }
    std::array<std::uint64_t, 8> counts{};  // By ties
    for (const Ending ending : endings) ++counts[ending.ties];
    Sum& largest = by_largest_[head.runs().front().heap];
    largest.unordered += endings.size();
    for (unsigned ties = 0; ties < counts.size(); ++ties) {
      if (counts[ties] == 0) continue;
      orderings_[ties] = closed * open_orderings(placed, head.last().count(), ties);
      largest.ordered += orderings_[ties] * counts[ties];
    }
    Sum* const sums = &by_stones_[head.stones()];
    for (const Ending ending : endings) {
      ++sums[ending.stones].unordered;
      sums[ending.stones].ordered += orderings_[ending.ties];
    }
  }

  void merge(const Tally& other) override {
    const auto& same = dynamic_cast<const TallyOf&>(other);
    for (std::size_t i = 0; i < by_largest_.size(); ++i) by_largest_[i] += same.by_largest_[i];
    for (std::size_t i = 0; i < by_stones_.size(); ++i) by_stones_[i] += same.by_stones_[i];
  }

  [[nodiscard]] NimCensus census() const override {
    NimCensus census;
    Big positions = 1;
    for (int heap = 0; heap < game_.heaps; ++heap) positions *= game_.max_heap + 1;
    census.ordered_positions = positions.str();
    Sum total;
    for (const Sum& sum : by_largest_) {
      total += sum;
      census.by_largest_heap.push_back(sum.count());
      census.up_to_largest_heap.push_back(total.count());
    }
    for (const Sum& sum : by_stones_) census.by_stones.push_back(sum.count());
    census.p_positions = total.count();
    return census;
  }

 private:
  struct Sum {
    std::uint64_t unordered = 0;
    Number ordered = 0;

    void operator+=(const Sum& other) {
      unordered += other.unordered;
      ordered += other.ordered;
    }
    [[nodiscard]] Count count() const { return {unordered, Big(ordered).str()}; }
  };

  /// The factors of a run of `run` heaps, after `placed` others, and of the ending.
  [[nodiscard]] Number open_orderings(int placed, int run, unsigned ties) const {
    Number product = 1;
    for (placed += run; placed < game_.heaps; ++placed, ++run, ties >>= 1) {
      if ((ties & 1) != 0) continue;
      product *= binomial_[placed][run];
      run = 0;
    }
    return product * binomial_[placed][run];
  }

  NimGame game_;
  std::vector<std::vector<Number>> binomial_;
  std::array<Number, 8> orderings_{};
  std::vector<Sum> by_largest_;
  std::vector<Sum> by_stones_;
};

}  // namespace

std::unique_ptr<Tally> Tally::create(const NimGame& game) {
  if (count_bits(game) < 127) return std::make_unique<TallyOf<__uint128_t>>(game);
  return std::make_unique<TallyOf<Big>>(game);
}

double Tally::bytes(const NimGame& game, int tallies) {
  const double heaps = game.heaps;
  const double rows = (heaps + 2) * (game.max_heap + 1);
  const double tally = rows * (48 + count_bits(game) / 8) + heaps * heaps / 2 * (48 + heaps / 8);
  // A row of the census is held as text, and again in the form that is printed.
  return tally * tallies + rows * (200 + count_bits(game));
}

}  // namespace nimsweep::nim
