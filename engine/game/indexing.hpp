// Table order: by length, then by number.
//
//   drop   0 1 ... 9 | 10 11 ... 99 | 100 ...        the index is the number
//   keep   0 1 ... 9 | 00 01 ... 99 | 000 ...        the empty string has no index
//
// Every length starts at a multiple of the base, so a row (the positions that differ only in
// their last digit) is index / base under both rules.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "game/rules.hpp"

namespace nimsweep {

/// A position's digits, from the left.
using Digits = std::vector<std::uint8_t>;

/// base^exponent, which must fit in 64 bits.
constexpr std::uint64_t power(int base, int exponent) {
  std::uint64_t result = 1;
  for (int i = 0; i < exponent; ++i) result *= base;
  return result;
}

/// The largest k with base^k <= limit.
constexpr int floor_log(int base, std::uint64_t limit) {
  int exponent = 0;
  for (; limit >= static_cast<std::uint64_t>(base); limit /= base) ++exponent;
  return exponent;
}

/// The longest length whose indices stay below 2^63. The functions below take none longer.
constexpr int max_length(int base) {
  return floor_log(base, std::uint64_t{1} << 61);
}

/// The first position of a length, read as a number.
std::uint64_t first_number(const Rules& rules, int length);

/// How many positions have this length. Under `drop`, length 1 includes 0.
std::uint64_t length_size(const Rules& rules, int length);

/// The index of the first position of a length.
std::uint64_t length_start(const Rules& rules, int length);

/// How many positions have at most `digits` digits.
std::uint64_t table_size(const Rules& rules, int digits);

/// The index of the row of `length` digits that reads as `number`; `drop` ignores the length.
std::uint64_t index_of(const Rules& rules, int length, std::uint64_t number);
std::uint64_t index_of(const Rules& rules, std::span<const std::uint8_t> digits);

int length_at(const Rules& rules, std::uint64_t index);
Digits position_at(const Rules& rules, std::uint64_t index);

/// Digits as 0-9 and a-z.
std::string to_text(std::span<const std::uint8_t> digits);

}  // namespace nimsweep
