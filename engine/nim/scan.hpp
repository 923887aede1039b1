// Finds the few entries that matter among many, without a branch for each.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace nimsweep::nim {

inline constexpr std::size_t kScanWidth = 64;

/// Calls `found(i)` for each i below `size`, in order, at which `test(i)` holds. The test runs on
/// whole vectors, so it is also asked about the i up to the next multiple of kScanWidth; those
/// answers are dropped.
template <class Test, class Found>
[[gnu::always_inline]] inline void scan(std::size_t size, const Test& test, const Found& found) {
  static_assert(std::endian::native == std::endian::little);
  for (std::size_t first = 0; first < size; first += kScanWidth) {
    std::array<std::uint8_t, kScanWidth> flags{};
    for (std::size_t i = 0; i < kScanWidth; ++i) flags[i] = test(first + i) ? 1 : 0;
    const auto words = std::bit_cast<std::array<std::uint64_t, kScanWidth / 8>>(flags);
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < words.size(); ++i) {
      bits |= words[i] * 0x0102040810204080 >> 56 << (8 * i);  // Packs eight flags into a byte.
    }
    if (size - first < kScanWidth) bits &= (std::uint64_t{1} << (size - first)) - 1;
    for (; bits != 0; bits &= bits - 1) found(first + std::countr_zero(bits));
  }
}

}  // namespace nimsweep::nim
