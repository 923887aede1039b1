// A dataset of entries, of any rank, seen as a flat array in C order and moved a chunk at a time.
#pragma once

#include <optional>
#include <span>

#include "game/table_spec.hpp"
#include "table/hdf5.hpp"
#include "table/output.hpp"

namespace nimsweep {

/// Its file must outlive it. Threads may read or write different chunks at once.
class ByteArray {
 public:
  /// A flat array has chunks of `chunk_size`, which divides its size. Otherwise a chunk is as many
  /// whole trailing axes as fit in 2 MiB.
  static ByteArray create(const hdf5::File& file, const std::string& name, const hdf5::Shape& shape,
                          std::uint64_t chunk_size, Compression compression);
  /// Throws Failure unless the dataset holds bytes and has this shape.
  static ByteArray open(const hdf5::File& file, const std::string& name, const hdf5::Shape& shape);

  [[nodiscard]] std::uint64_t chunk_size() const { return chunk_size_; }
  /// Compresses one whole chunk. The result is valid until this thread's next call.
  [[nodiscard]] std::span<const std::uint8_t> encode(std::span<const std::uint8_t> entries) const;
  void write_encoded(std::uint64_t first, std::span<const std::uint8_t> stored) const;
  /// Throws Failure if a chunk is missing or damaged.
  void read(std::uint64_t first, std::span<std::uint8_t> out) const;

 private:
  ByteArray(const hdf5::File& file, std::string name, hdf5::Shape shape, std::uint64_t flat_chunk);
  [[nodiscard]] hdf5::Shape coordinates(std::uint64_t index) const;
  void read_chunk(std::uint64_t first, std::span<std::uint8_t> out) const;
  [[nodiscard]] bool read_stored_chunk(std::uint64_t first, std::span<std::uint8_t> out) const;

  const hdf5::File* file_;
  std::string name_;
  hdf5::Shape shape_;
  hdf5::Shape chunk_;
  std::uint64_t size_ = 1;
  std::uint64_t chunk_size_ = 1;
  hdf5::Handle dataset_;
  /// Empty if another tool has stored the dataset its own way, which HDF5 then decodes.
  std::optional<Compression> compression_;
};

}  // namespace nimsweep
