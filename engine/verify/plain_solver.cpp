#include "verify/plain_solver.hpp"

#include <string_view>

namespace nimsweep {

PlainSolver::PlainSolver(const TableSpec& spec)
    : spec_(spec), radix_(spec.nim ? spec.nim->max_heap + 1 : spec.rules.base) {
  const std::size_t places = spec.nim ? spec.nim->heaps : spec.digits;
  // The last digit of a row of outcomes stays 0, so its weight is never used.
  if (spec.outcomes) weights_.push_back(0);
  for (std::uint64_t weight = 1; weights_.size() < places; weight *= radix_) {
    weights_.push_back(weight);
  }
  zeros_.assign(places + 1, 0);
  if (!spec.nim && !spec.rules.drops()) {
    for (std::size_t length = 2; length <= places; ++length) {
      zeros_[length] = (zeros_[length - 1] + 1) * radix_;
    }
  }
  seek(0);
}

void PlainSolver::seek(std::uint64_t entry) {
  entry_ = entry;
  std::uint64_t number = spec_.outcomes ? entry * radix_ : entry;
  std::size_t length = 1;
  if (spec_.nim) {
    length = weights_.size();
  } else if (spec_.rules.drops()) {
    for (std::uint64_t rest = number; rest >= radix_; rest /= radix_) ++length;
  } else {
    while (length + 1 < zeros_.size() && zeros_[length + 1] <= number) ++length;
    number -= zeros_[length];
  }
  digits_.resize(length);
  for (std::size_t place = length; place-- > 0; number /= radix_) digits_[place] = number % radix_;
}

void PlainSolver::advance() {
  ++entry_;
  for (std::size_t place = digits_.size() - (spec_.outcomes ? 1 : 0); place-- > 0;) {
    if (++digits_[place] < radix_) return;
    digits_[place] = 0;
  }
  seek(entry_);
}

std::string PlainSolver::position() const {
  constexpr std::string_view kSymbols = "0123456789abcdefghijklmnopqrstuvwxyz";
  std::string text;
  for (const std::uint8_t digit : digits_) {
    if (spec_.nim) {
      text += (text.empty() ? "" : ",") + std::to_string(digit);
    } else {
      text += kSymbols[digit];
    }
  }
  if (spec_.outcomes) text.back() = '_';
  return text;
}

}  // namespace nimsweep
