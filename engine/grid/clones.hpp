#pragma once

#include <cstdint>  // Defines __GLIBC__ where it applies

/// Compiles a function of plain loops once for each vector instruction set. The loader picks the
/// best that the CPU has. Whatever the function calls must be inlined to share in this.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define NIMSWEEP_CLONES \
  __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define NIMSWEEP_CLONES
#endif
