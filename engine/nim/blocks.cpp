#include "nim/blocks.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>

#include "base/error.hpp"

namespace nimsweep::nim {

void for_each_block(std::uint64_t size, std::uint64_t block_size, int threads,
                    const Progress& progress, const std::function<void(Range, int thread)>& work) {
  std::atomic<std::uint64_t> done = 0;
  FirstError error;
#pragma omp parallel for schedule(dynamic) num_threads(threads) if (size > block_size)
  for (std::uint64_t first = 0; first < size; first += block_size) {
    error.guard([&] {
      const Range block{first, std::min(block_size, size - first)};
      work(block, omp_get_thread_num());
      progress(done += block.size, size);
    });
  }
  error.rethrow();
}

}  // namespace nimsweep::nim
