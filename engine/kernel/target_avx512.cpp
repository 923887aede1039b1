#ifdef __x86_64__
#include <immintrin.h>

#include "kernel/targets.hpp"

NIMSWEEP_BEGIN_TARGET("avx512f,avx512bw")
#include "kernel/wavefront.hpp"

namespace nimsweep {
namespace {

struct Avx512 {
  using Vector = std::uint8_t __attribute__((vector_size(64)));
  using Pairs = std::uint16_t __attribute__((vector_size(64)));
  static bool any(Vector v) { return _mm512_movepi8_mask(reinterpret_cast<__m512i>(v)) != 0; }
};

}  // namespace

std::unique_ptr<Kernel> make_avx512_kernel(PlanePool& pool) {
  return std::make_unique<WavefrontKernel<Avx512>>(pool);
}

}  // namespace nimsweep
NIMSWEEP_END_TARGET
#endif
