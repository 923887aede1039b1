#include "kernel/line.hpp"

#include <algorithm>
#include <cstring>

namespace nimsweep {

void PlanePool::Return::operator()(std::uint8_t* plane) const {
  const std::lock_guard held(pool->mutex_);
  pool->free_[bytes].push_back(plane);
}

PlanePool::Plane PlanePool::take(std::size_t bytes, bool zeroed) {
  std::unique_lock held(mutex_);
  if (auto& free = free_[bytes]; !free.empty()) {
    Plane plane(free.back(), Return{this, bytes});
    free.pop_back();
    held.unlock();
    if (zeroed) std::memset(plane.get(), 0, bytes);
    return plane;
  }
  // The kernel walks many planes in step. An odd number of cache lines between their starts keeps
  // them out of each other's cache sets.
  constexpr std::size_t kCacheLine = 64;
  constexpr std::size_t kSlab = std::size_t{32} << 20;
  const std::size_t stride = ((bytes / kCacheLine + 4) | 1) * kCacheLine;
  if (slabs_.empty() || used_ + stride > slabs_.back().size()) {
    slabs_.emplace_back(std::max(kSlab, stride));
    used_ = 0;
  }
  used_ += stride;
  return {slabs_.back().data() + used_ - stride, Return{this, bytes}};
}

}  // namespace nimsweep
