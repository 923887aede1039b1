// Where finished entries live: in memory for later blocks, and in an archive for good.
#pragma once

#include <cstdint>
#include <queue>
#include <span>
#include <vector>

#include "census/census.hpp"
#include "kernel/line.hpp"
#include "sweep/plan.hpp"

namespace nimsweep {

/// Receives each block's entries, from any thread. This one discards them.
class Archive {
 public:
  Archive() = default;
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;
  virtual ~Archive() = default;

  /// `census` covers just these entries.
  virtual void write(std::uint64_t /*first*/, std::span<const std::uint8_t> /*entries*/,
                     const Census& /*census*/) {}
  /// If not, `write` may be given first indices from outside the entries, which saves a search.
  [[nodiscard]] virtual bool stores_census() const { return false; }
  /// Whether an earlier run has left this entry, which then is neither solved nor counted again.
  [[nodiscard]] virtual bool inherited(std::uint64_t /*entry*/) const { return false; }
  /// Reads back entries that are inherited or whose shard is finished.
  virtual void read(std::uint64_t first, std::span<std::uint8_t> out);
};

/// Holds the kept blocks, and lends any finished entries. Nothing else in a sweep indexes the
/// table. Only `put` and `release` need a lock: the schedule orders the reads between them.
class Store {
 public:
  Store(const Plan& plan, Archive& archive);

  /// Outcomes in bases below 16 are kept two to a byte.
  static std::size_t kept_bytes(const TableSpec& spec, std::size_t entries);
  [[nodiscard]] PlanePool::Plane pack(std::span<const std::uint8_t> entries, PlanePool& pool) const;
  void put(std::uint64_t block, PlanePool::Plane packed);
  /// Frees the blocks whose readers all lie below `frontier`.
  void release(std::uint64_t frontier);

  /// One thread's most recent block of each length from the archive. Neighbouring blocks have the
  /// same ancestors.
  struct Recent {
    std::uint64_t block = UINT64_MAX;
    std::vector<std::uint8_t> entries;
  };
  void read(std::uint64_t first, std::span<std::uint8_t> out, std::vector<Recent>& recent) const;

 private:
  const Plan& plan_;
  Archive& archive_;
  std::vector<PlanePool::Plane> kept_;
  using Expiry = std::pair<std::uint64_t, std::uint64_t>;  ///< A block's last reader, and the block
  std::priority_queue<Expiry, std::vector<Expiry>, std::greater<>> expiries_;
};

}  // namespace nimsweep
