// The unit of speed: the number game to 8 digits on one thread, looking up every option in turn.
// Prints positions a second, and then the largest value so that no work can be optimised away.
#include <algorithm>
#include <bit>
#include <chrono>
#include <cstdint>
#include <iostream>
#include <vector>

namespace {

std::uint8_t mex_of_options(const std::uint8_t* values, std::uint64_t number) {
  std::uint64_t options = 0;  // No value of 8 digits reaches 64.
  std::uint64_t weight = 1;
  for (std::uint64_t head = number; head > 0; weight *= 10) {
    const std::uint64_t digit = head % 10;
    head /= 10;
    if (digit == 0) options |= std::uint64_t{1} << values[head];
    const std::uint8_t* lowered = values + number;
    for (std::uint64_t left = digit; left > 0; --left) {
      lowered -= weight;
      options |= std::uint64_t{1} << *lowered;
    }
  }
  return std::countr_one(options);
}

}  // namespace

int main() {
  std::vector<std::uint8_t> values(100'000'000);
  const auto began = std::chrono::steady_clock::now();
  for (std::uint64_t number = 0; number < values.size(); ++number) {
    values[number] = mex_of_options(values.data(), number);
  }
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  std::cout << static_cast<double>(values.size()) / seconds << ' ' << int{std::ranges::max(values)}
            << '\n';
}
