#pragma once

#include <algorithm>
#include <set>
#include <vector>

#include "sweep/store.hpp"

/// A whole table in memory, of which some shards may be there from the start.
class MemoryArchive final : public nimsweep::Archive {
 public:
  explicit MemoryArchive(const nimsweep::Plan& plan)
      : table(plan.spec().entries(), nimsweep::kFillValue), plan_(plan) {}

  void inherit(std::uint64_t shard, const std::vector<std::uint8_t>& from) {
    const nimsweep::Range range = plan_.shard(shard);
    std::copy_n(&from[range.first], range.size, &table[range.first]);
    inherited_.insert(shard);
  }

  void write(std::uint64_t first, std::span<const std::uint8_t> entries,
             const nimsweep::Census& /*census*/) override {
    std::ranges::copy(entries, &table[first]);
  }
  [[nodiscard]] bool inherited(std::uint64_t entry) const override {
    return inherited_.contains(plan_.shard_at(entry));
  }
  void read(std::uint64_t first, std::span<std::uint8_t> out) override {
    std::copy_n(&table[first], out.size(), out.begin());
  }

  std::vector<std::uint8_t> table;

 private:
  const nimsweep::Plan& plan_;
  std::set<std::uint64_t> inherited_;
};
