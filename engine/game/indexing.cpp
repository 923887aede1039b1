#include "game/indexing.hpp"

namespace nimsweep {

std::uint64_t first_number(const Rules& rules, int length) {
  return rules.drops() && length > 1 ? power(rules.base, length - 1) : 0;
}

std::uint64_t length_size(const Rules& rules, int length) {
  return power(rules.base, length) - first_number(rules, length);
}

std::uint64_t length_start(const Rules& rules, int length) {
  if (rules.drops()) return first_number(rules, length);
  return (power(rules.base, length) - rules.base) / (rules.base - 1);
}

std::uint64_t table_size(const Rules& rules, int digits) {
  return length_start(rules, digits) + length_size(rules, digits);
}

std::uint64_t index_of(const Rules& rules, int length, std::uint64_t number) {
  return rules.drops() ? number : length_start(rules, length) + number;
}

std::uint64_t index_of(const Rules& rules, std::span<const std::uint8_t> digits) {
  std::uint64_t number = 0;
  for (const std::uint8_t digit : digits) number = number * rules.base + digit;
  return index_of(rules, static_cast<int>(digits.size()), number);
}

int length_at(const Rules& rules, std::uint64_t index) {
  int length = 1;
  for (std::uint64_t size = rules.base, end = size; index >= end; ++length) {
    size *= rules.base;
    end = rules.drops() ? size : end + size;
  }
  return length;
}

Digits position_at(const Rules& rules, std::uint64_t index) {
  const int length = length_at(rules, index);
  std::uint64_t number = index - index_of(rules, length, 0);
  Digits digits(length);
  for (int place = length; place-- > 0; number /= rules.base) digits[place] = number % rules.base;
  return digits;
}

std::string to_text(std::span<const std::uint8_t> digits) {
  std::string text;
  text.reserve(digits.size());
  for (const std::uint8_t digit : digits) text += "0123456789abcdefghijklmnopqrstuvwxyz"[digit];
  return text;
}

}  // namespace nimsweep
