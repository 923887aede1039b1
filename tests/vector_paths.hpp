#pragma once

#include "base/vector_loop.hpp"
#include "catch.hpp"

/// Runs `test` once for each instruction set that vector_loop can use on this CPU.
template <class Test>
void on_every_vector_path(const Test& test) {
  using nimsweep::Vectors;
  for (const Vectors vectors : {Vectors::portable, Vectors::avx2, Vectors::avx512}) {
    if (vectors > nimsweep::best_vectors()) break;
    nimsweep::vectors_in_use = vectors;
    CAPTURE(vectors);
    test();
  }
}
