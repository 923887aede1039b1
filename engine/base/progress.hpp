#pragma once

#include <cstdint>
#include <functional>

namespace nimsweep {

/// Told how many positions of the total are done. It is never empty, is cheap, and may be called
/// from several threads at once.
using Progress = std::function<void(std::uint64_t done, std::uint64_t total)>;

inline void no_progress(std::uint64_t /*done*/, std::uint64_t /*total*/) {}

}  // namespace nimsweep
