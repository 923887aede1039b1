#include "table/byte_array.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "table/codec.hpp"

namespace nimsweep {
namespace {

constexpr std::uint64_t kLargestChunk = 1 << 21;
constexpr const char* kNotAChunk = "the entries given are not one whole chunk";

std::optional<Compression> filter_of(hid_t properties) {
  if (H5Pget_nfilters(properties) != 1) return std::nullopt;
  const H5Z_filter_t filter =
      H5Pget_filter2(properties, 0, nullptr, nullptr, nullptr, 0, nullptr, nullptr);
  if (filter == H5Z_FILTER_DEFLATE) return Compression::deflate;
  if (filter == H5Z_FILTER_FLETCHER32) return Compression::none;
  return std::nullopt;
}

}  // namespace

ByteArray::ByteArray(const hdf5::File& file, std::string name, hdf5::Shape shape,
                     std::uint64_t flat_chunk)
    : file_(&file), name_(std::move(name)), shape_(std::move(shape)), chunk_(shape_.size(), 1) {
  for (std::size_t axis = shape_.size(); axis-- > 0;) {
    size_ *= shape_[axis];
    if (size_ <= kLargestChunk) chunk_[axis] = shape_[axis];
  }
  if (shape_.size() == 1 && flat_chunk != 0) chunk_[0] = std::min(size_, flat_chunk);
  for (const hsize_t side : chunk_) chunk_size_ *= side;
}

ByteArray ByteArray::create(const hdf5::File& file, const std::string& name,
                            const hdf5::Shape& shape, std::uint64_t chunk_size,
                            Compression compression) {
  const auto held = hdf5::lock();
  ByteArray array(file, name, shape, chunk_size);
  const hdf5::Handle properties = file.own(H5Pcreate(H5P_DATASET_CREATE));
  file.check(H5Pset_chunk(properties.id(), static_cast<int>(shape.size()), array.chunk_.data()));
  file.check(H5Pset_fill_value(properties.id(), H5T_NATIVE_UINT8, &kFillValue));
  file.check(compression == Compression::deflate ? H5Pset_deflate(properties.id(), 1)
                                                 : H5Pset_fletcher32(properties.id()));
  array.dataset_ = file.create_dataset(name, H5T_STD_U8LE, shape, properties.id());
  array.compression_ = compression;
  return array;
}

ByteArray ByteArray::open(const hdf5::File& file, const std::string& name,
                          const hdf5::Shape& shape) {
  const auto held = hdf5::lock();
  hdf5::Handle dataset = file.dataset(name);
  const hdf5::Handle type = file.own(H5Dget_type(dataset.id()));
  if (file.shape(dataset) != shape || H5Tget_class(type.id()) != H5T_INTEGER ||
      H5Tget_size(type.id()) != 1) {
    file.fail(fmt::format("/{} does not have the shape and type that its attributes imply", name));
  }
  const hdf5::Handle properties = file.own(H5Dget_create_plist(dataset.id()));
  hdf5::Shape stored(shape.size(), 0);
  if (H5Pget_layout(properties.id()) == H5D_CHUNKED) {
    file.check(H5Pget_chunk(properties.id(), static_cast<int>(stored.size()), stored.data()));
  }
  const bool usable = stored[0] != 0 && stored[0] <= kLargestChunk && shape[0] % stored[0] == 0;
  ByteArray array(file, name, shape, usable ? stored[0] : kLargestChunk);
  array.dataset_ = std::move(dataset);
  if (array.chunk_ == stored && usable) array.compression_ = filter_of(properties.id());
  return array;
}

hdf5::Shape ByteArray::coordinates(std::uint64_t index) const {
  hdf5::Shape place(shape_.size());
  for (std::size_t axis = shape_.size(); axis-- > 0; index /= shape_[axis]) {
    place[axis] = index % shape_[axis];
  }
  return place;
}

std::span<const std::uint8_t> ByteArray::encode(std::span<const std::uint8_t> entries) const {
  if (entries.size() != chunk_size_ || !compression_) file_->fail(kNotAChunk);
  thread_local std::vector<std::uint8_t> buffer;
  return encode_chunk(*compression_, entries, buffer);
}

void ByteArray::write_encoded(std::uint64_t first, std::span<const std::uint8_t> stored) const {
  if (first % chunk_size_ != 0) file_->fail(kNotAChunk);
  const auto held = hdf5::lock();
  file_->check(H5Dwrite_chunk(dataset_.id(), H5P_DEFAULT, 0, coordinates(first).data(),
                              stored.size(), stored.data()));
}

bool ByteArray::read_stored_chunk(std::uint64_t first, std::span<std::uint8_t> out) const {
  if (!compression_) return false;
  thread_local std::vector<std::uint8_t> stored;
  const hdf5::Shape place = coordinates(first);
  auto held = hdf5::lock();
  hsize_t bytes = 0;
  if (H5Dget_chunk_storage_size(dataset_.id(), place.data(), &bytes) < 0 || bytes == 0 ||
      bytes > 2 * kLargestChunk) {
    file_->fail(fmt::format("the chunk of /{} at {} is missing", name_, first));
  }
  stored.resize(std::max<std::size_t>(stored.size(), bytes));
  std::uint32_t skipped_filters = 0;
#if H5_VERSION_GE(2, 0, 0)
  std::size_t room = stored.size();
  file_->check(H5Dread_chunk2(dataset_.id(), H5P_DEFAULT, place.data(), &skipped_filters,
                              stored.data(), &room));
#else
  file_->check(
      H5Dread_chunk(dataset_.id(), H5P_DEFAULT, place.data(), &skipped_filters, stored.data()));
#endif
  held.unlock();
  if (skipped_filters != 0) return false;
  if (!decode_chunk(*compression_, {stored.data(), bytes}, out)) {
    file_->fail(fmt::format("the chunk of /{} at {} fails its checksum", name_, first));
  }
  return true;
}

void ByteArray::read_chunk(std::uint64_t first, std::span<std::uint8_t> out) const {
  if (!read_stored_chunk(first, out)) {
    const auto held = hdf5::lock();
    hdf5::Shape count = chunk_;
    if (count.size() == 1) count[0] = out.size();
    const hdf5::Handle selection = file_->space(shape_);
    file_->check(H5Sselect_hyperslab(selection.id(), H5S_SELECT_SET, coordinates(first).data(),
                                     nullptr, count.data(), nullptr));
    file_->check(H5Dread(dataset_.id(), H5T_NATIVE_UINT8, file_->space(count).id(), selection.id(),
                         H5P_DEFAULT, out.data()));
  }
  if (std::memchr(out.data(), kFillValue, out.size()) != nullptr) {
    file_->fail(fmt::format("the chunk of /{} at {} has unwritten entries", name_, first));
  }
}

void ByteArray::read(std::uint64_t first, std::span<std::uint8_t> out) const {
  while (!out.empty()) {
    const std::uint64_t skip = first % chunk_size_;
    const std::uint64_t size = std::min(chunk_size_, size_ - (first - skip));
    const std::uint64_t taken = std::min<std::uint64_t>(out.size(), size - skip);
    if (taken == size) {
      read_chunk(first, out.first(size));
    } else {
      thread_local std::vector<std::uint8_t> whole;
      whole.resize(size);
      read_chunk(first - skip, whole);
      std::memcpy(out.data(), &whole[skip], taken);
    }
    first += taken;
    out = out.subspan(taken);
  }
}

}  // namespace nimsweep
