#pragma once

#include <cstdint>
#include <functional>

#include "base/progress.hpp"
#include "game/table_spec.hpp"

namespace nimsweep::nim {

/// Cuts `size` entries into blocks and hands them to threads, which are numbered from 0.
void for_each_block(std::uint64_t size, std::uint64_t block_size, int threads,
                    const Progress& progress, const std::function<void(Range, int thread)>& work);

}  // namespace nimsweep::nim
