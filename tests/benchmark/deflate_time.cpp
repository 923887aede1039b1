// Prints the seconds that ISA-L alone takes to deflate standard input, in a table's chunks.
#include <chrono>
#include <cstdio>
#include <iostream>
#include <vector>

#include "table/codec.hpp"

int main() {
  std::vector<std::uint8_t> chunk(1'000'000);
  std::vector<std::uint8_t> buffer;
  std::chrono::duration<double> spent{};
  while (const std::size_t size = std::fread(chunk.data(), 1, chunk.size(), stdin)) {
    const auto began = std::chrono::steady_clock::now();
    nimsweep::encode_chunk(nimsweep::Compression::deflate, std::span(chunk).first(size), buffer);
    spent += std::chrono::steady_clock::now() - began;
  }
  std::cout << spent.count() << '\n';
}
