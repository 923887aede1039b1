#include "kernel/targets.hpp"
#include "kernel/wavefront.hpp"

namespace nimsweep {
namespace {

/// What every CPU has: SSE2 on x86-64, NEON on ARM.
struct Portable {
  using Vector = std::uint8_t __attribute__((vector_size(16)));
  using Pairs = std::uint16_t __attribute__((vector_size(16)));
  static bool any(Vector v) {
    using Words = std::uint64_t __attribute__((vector_size(16)));
    const auto words = reinterpret_cast<Words>(v);
    return (words[0] | words[1]) != 0;
  }
};

}  // namespace

std::unique_ptr<Kernel> make_portable_kernel(PlanePool& pool) {
  return std::make_unique<WavefrontKernel<Portable>>(pool);
}

}  // namespace nimsweep
