// Chunks in the stored form of HDF5's own filters. Coding them here, and not inside HDF5 with its
// one lock, lets all threads do it at once.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "table/output.hpp"

namespace nimsweep {

/// Returns the stored form, which lies in `buffer`.
std::span<const std::uint8_t> encode_chunk(Compression compression,
                                           std::span<const std::uint8_t> entries,
                                           std::vector<std::uint8_t>& buffer);

/// False if the checksum or the size is wrong.
[[nodiscard]] bool decode_chunk(Compression compression, std::span<std::uint8_t> stored,
                                std::span<std::uint8_t> entries);

}  // namespace nimsweep
