#include "table/global_heap.hpp"

#include <array>
#include <bit>
#include <optional>
#include <string_view>

namespace nimsweep::hdf5 {
namespace {

constexpr const char* kBrokenHeap = "its HDF5 global heap is broken";

/// The little-endian number at `at`. Bytes past the end count as zero.
std::uint64_t number(std::string_view bytes, std::size_t at, std::size_t size) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < size && at + i < bytes.size(); ++i) {
    value |= std::uint64_t{static_cast<unsigned char>(bytes[at + i])} << 8 * i;
  }
  return value;
}

/// Bob Jenkins's lookup3 hash with seed 0, which is HDF5's checksum for metadata.
std::uint32_t lookup3(std::string_view bytes) {
  std::array<std::uint32_t, 3> state{};
  state.fill(0xDEADBEEF + static_cast<std::uint32_t>(bytes.size()));
  for (;; bytes.remove_prefix(12)) {
    for (std::size_t i = 0; i < 3; ++i) state[i] += number(bytes, 4 * i, 4);
    if (bytes.size() <= 12) break;
    for (std::size_t i = 0; const int turn : {4, 6, 8, 16, 19, 4}) {
      std::uint32_t& before = state[(i + 2) % 3];
      state[i % 3] = (state[i % 3] - before) ^ std::rotl(before, turn);
      ++i;
      before += state[i % 3];
    }
  }
  for (std::size_t i = 1; const int turn : {14, 11, 25, 16, 4, 14, 24}) {
    const std::uint32_t before = state[i++ % 3];
    state[i % 3] = (state[i % 3] ^ before) - std::rotl(before, turn);
  }
  return state[2];
}

/// An `id` is a collection's address and an index in it. The whole collection must be well formed.
std::string heap_object(const File& file, std::string_view id) {
  constexpr std::size_t kHeader = 16;  // Of a collection and of an object; each ends with a size
  const std::uint64_t address = number(id, 0, 8);
  const std::string heap = file.bytes(address, number(file.bytes(address, kHeader), 8, 8));
  if (!heap.starts_with("GCOL\1")) file.fail(kBrokenHeap);
  std::optional<std::string> object;
  for (std::size_t at = kHeader; at + kHeader <= heap.size();) {
    const std::uint64_t index = number(heap, at, 2);
    const std::uint64_t size = number(heap, at + 8, 8);
    if (index == 0 && size == heap.size() - at) break;  // The free space
    if (index == 0 || size > heap.size() - at - kHeader) file.fail(kBrokenHeap);
    if (index == number(id, 8, 4)) {
      if (object) file.fail(kBrokenHeap);
      object = heap.substr(at + kHeader, size);
    }
    at += kHeader + (size + 7) / 8 * 8;
  }
  if (!object) file.fail(kBrokenHeap);
  return *object;
}

/// The first layout message of a dataset. Empty if its header is older than the 1.8 format.
std::string layout_message(const File& file, const std::string& dataset) {
  constexpr std::uint64_t kLayout = 8;
  hobj_ref_t address = 0;
  file.check(H5Rcreate(&address, file.id(), dataset.c_str(), H5R_OBJECT, -1));
  const std::string start = file.bytes(address, 6);
  if (!start.starts_with("OHDR")) return {};
  // The flags say which optional fields there are, and how wide the size is.
  const std::uint64_t flags = number(start, 5, 1);
  address += start.size() + (flags & 0x20) / 2 + (flags & 0x10) / 4;
  const std::size_t width = std::size_t{1} << (flags & 3);
  const std::size_t header = 4 + (flags & 4) / 2;
  const std::string messages =
      file.bytes(address + width, number(file.bytes(address, width), 0, width));
  for (std::size_t at = 0; at + header <= messages.size();) {
    const std::uint64_t size = number(messages, at + 1, 2);
    if (number(messages, at, 1) == kLayout) return messages.substr(at + header, size);
    at += header + size;
  }
  return {};
}

}  // namespace

std::string heap_text(const File& file, const Handle& attribute) {
  // The attribute itself holds the text's length and its heap id. A conversion to an opaque type
  // that changes nothing is the one way to have HDF5 hand those over.
  constexpr std::size_t kStored = 16;
  const Handle opaque = file.own(H5Tcreate(H5T_OPAQUE, kStored));
  const H5T_conv_t unchanged = [](hid_t /*from*/, hid_t to, H5T_cdata_t* step, std::size_t,
                                  std::size_t, std::size_t, void*, void*, hid_t) -> herr_t {
    return step->command == H5T_CONV_INIT && H5Tget_size(to) != kStored ? -1 : 0;
  };
  [[maybe_unused]] static const hid_t kRegistered =
      file.check(H5Tregister(H5T_PERS_SOFT, "nimsweep", file.own(H5Aget_type(attribute.id())).id(),
                             opaque.id(), unchanged));
  std::string stored(kStored, '\0');
  file.check(H5Aread(attribute.id(), opaque.id(), stored.data()));
  const std::uint64_t length = number(stored, 0, 4);
  if (length == 0) return {};
  std::string text = heap_object(file, stored.substr(4));
  if (text.size() != length) file.fail(kBrokenHeap);
  return text;
}

void check_virtual_mapping(const File& file, const std::string& dataset) {
  const auto held = lock();
  const std::string layout = layout_message(file, dataset);
  if (number(layout, 0, 1) < 4 || number(layout, 1, 1) != H5D_VIRTUAL) return;
  // The mapping ends with a checksum, but HDF5 looks at that only after decoding the rest.
  const std::string mapping = heap_object(file, layout.substr(2));
  if (mapping.size() <= 4 ||
      lookup3({mapping.data(), mapping.size() - 4}) != number(mapping, mapping.size() - 4, 4)) {
    file.fail("the mapping of /" + dataset + " fails its checksum");
  }
}

}  // namespace nimsweep::hdf5
