#include "table/codec.hpp"

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"

namespace nimsweep {
namespace {

/// HDF5's Fletcher-32: two running sums of big-endian 16-bit words, in ones' complement.
std::array<std::uint8_t, 4> fletcher32(std::span<const std::uint8_t> bytes) {
  const auto reduced = [](std::uint64_t sum) { return sum == 0 ? 0 : (sum - 1) % 0xFFFF + 1; };
  std::uint64_t low = 0;
  std::uint64_t high = 0;
  constexpr std::size_t kWords = 256;  // Few enough for 32-bit sums, which vectorise.
  for (; bytes.size() >= 2 * kWords; bytes = bytes.subspan(2 * kWords)) {
    std::uint32_t sum = 0;
    std::uint32_t weighted = 0;
    for (std::size_t i = 0; i < kWords; ++i) {
      const auto word = static_cast<std::uint16_t>(bytes[2 * i] << 8 | bytes[2 * i + 1]);
      sum += word;
      weighted += word * static_cast<std::uint16_t>(kWords - i);
    }
    high = reduced(high + kWords * low + weighted);
    low = reduced(low + sum);
  }
  for (std::size_t i = 0; i < bytes.size(); i += 2) {
    low += bytes[i] << 8 | (i + 1 < bytes.size() ? bytes[i + 1] : 0);
    high += low;
  }
  const std::uint64_t sum = reduced(high) << 16 | reduced(low);
  std::array<std::uint8_t, 4> little_endian{};
  for (int i = 0; i < 4; ++i) little_endian[i] = static_cast<std::uint8_t>(sum >> 8 * i);
  return little_endian;
}

}  // namespace

std::span<const std::uint8_t> encode_chunk(Compression compression,
                                           std::span<const std::uint8_t> entries,
                                           std::vector<std::uint8_t>& buffer) {
  // Deflate falls back to stored blocks, which add 5 bytes to each 64 KiB.
  const std::size_t room = entries.size() + entries.size() / 1024 + 1024;
  buffer.resize(std::max(buffer.size(), room + ISAL_DEF_LVL1_DEFAULT));
  if (compression == Compression::none) {
    std::ranges::copy(fletcher32(entries), std::ranges::copy(entries, buffer.begin()).out);
    return {buffer.data(), entries.size() + 4};
  }
  isal_zstream stream;
  isal_deflate_stateless_init(&stream);
  stream.gzip_flag = IGZIP_ZLIB;
  stream.level = 1;
  stream.level_buf = buffer.data();
  stream.level_buf_size = ISAL_DEF_LVL1_DEFAULT;
  stream.next_in = const_cast<std::uint8_t*>(entries.data());  // ISA-L only reads it.
  stream.avail_in = entries.size();
  stream.next_out = buffer.data() + ISAL_DEF_LVL1_DEFAULT;
  stream.avail_out = room;
  stream.end_of_stream = 1;
  if (isal_deflate_stateless(&stream) != COMP_OK) throw Failure("ISA-L could not deflate a chunk");
  return {buffer.data() + ISAL_DEF_LVL1_DEFAULT, stream.total_out};
}

bool decode_chunk(Compression compression, std::span<std::uint8_t> stored,
                  std::span<std::uint8_t> entries) {
  if (compression == Compression::none) {
    if (stored.size() != entries.size() + 4) return false;
    std::ranges::copy(stored.first(entries.size()), entries.begin());
    return std::ranges::equal(fletcher32(entries), stored.last(4));
  }
  inflate_state state;
  isal_inflate_init(&state);
  state.crc_flag = ISAL_ZLIB;
  state.next_in = stored.data();
  state.avail_in = stored.size();
  state.next_out = entries.data();
  state.avail_out = entries.size();
  return isal_inflate_stateless(&state) == ISAL_DECOMP_OK && state.total_out == entries.size();
}

}  // namespace nimsweep
