// A sharded table in the making. Finished shards are its only saved state: each is written under a
// temporary name and carries its own rules, census and digest, so there is no log to fall out of
// step with them. The index is written last.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "sweep/store.hpp"
#include "table/shard.hpp"

namespace nimsweep {

/// What an earlier run left.
struct Inheritance {
  std::uint64_t shards = 0;
  std::uint64_t entries = 0;
  std::uint64_t damaged = 0;  ///< Shards that are solved again
};

/// All ranks construct it and call `commit` together.
class ShardArchive final : public Archive {
 public:
  /// Claims the output, and reads back in full the shards that are there. Throws Refusal if the
  /// output or a shard belongs to other rules, unless the output may be replaced.
  ShardArchive(const Plan& plan, Output output);

  [[nodiscard]] const Inheritance& inheritance() const { return inheritance_; }
  /// Of the inherited shards that this rank has checked.
  [[nodiscard]] const Census& inherited_census() const { return inherited_census_; }

  void write(std::uint64_t first, std::span<const std::uint8_t> entries,
             const Census& census) override;
  [[nodiscard]] bool stores_census() const override { return true; }
  [[nodiscard]] bool inherited(std::uint64_t entry) const override;
  void read(std::uint64_t first, std::span<std::uint8_t> out) override;

  /// Writes the index. `census` is that of the whole table.
  void commit(const Census& census);

 private:
  [[nodiscard]] std::filesystem::path path_of(std::uint64_t shard) const;
  void claim_folder();
  void check_own_shards();
  [[nodiscard]] std::optional<Census> sound_census(std::uint64_t shard) const;

  const Plan& plan_;
  Output output_;
  std::optional<OutputClaim> claim_;
  Inheritance inheritance_;
  Census inherited_census_;
  std::vector<std::uint64_t> inherited_;  ///< By shard: 0 or 1
  std::vector<std::uint64_t> digests_;    ///< By shard: 0 unless it is this rank's and finished
  std::mutex mutex_;
  std::map<std::uint64_t, std::shared_ptr<ShardWriter>> writers_;
  ShardCache cache_;
};

}  // namespace nimsweep
