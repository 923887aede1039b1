#include "verify/sample.hpp"

#include <algorithm>
#include <random>

namespace nimsweep {
namespace {

void sort_distinct(std::vector<std::uint64_t>& list) {
  std::sort(list.begin(), list.end());
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

std::vector<std::uint64_t> draw(const TableSpec& spec, std::uint64_t size, std::uint64_t seed) {
  // The standard fixes this generator's output, but not that of its distributions.
  std::mt19937_64 random(seed);
  std::vector<std::uint64_t> chosen;
  const std::uint64_t share = size / 10 / spec.part_count();
  for (int index = 0; index < spec.part_count() && share >= 2; ++index) {
    const Range part = spec.part(index);
    chosen.insert(chosen.end(), {part.first, part.end() - 1});
    for (std::uint64_t i = 2; i < share; ++i) chosen.push_back(part.first + random() % part.size);
  }
  const std::uint64_t entries = spec.entries();
  do {
    while (chosen.size() < size) chosen.push_back(random() % entries);
    sort_distinct(chosen);
  } while (chosen.size() < size);
  return chosen;
}

}  // namespace

Sample::Sample(const TableSpec& spec, std::uint64_t size, std::uint64_t seed)
    : spec_(spec), chosen_(draw(spec, size, seed)) {
  PlainSolver solver(spec);
  needed_.reserve(size * (solver.move_count() + 1));
  for (const std::uint64_t entry : chosen_) {
    needed_.push_back(entry);
    solver.seek(entry);
    solver.solve([&](std::size_t /*move*/, std::uint64_t option) -> std::uint8_t {
      needed_.push_back(option);
      return 0;
    });
  }
  sort_distinct(needed_);
  stored_.resize(needed_.size());
}

double Sample::bytes(const TableSpec& spec, std::uint64_t size) {
  const auto indices = static_cast<double>(PlainSolver(spec).move_count() + 2);
  return static_cast<double>(size) * indices * (sizeof(std::uint64_t) + 1);
}

void Sample::collect(std::uint64_t first, std::span<const std::uint8_t> entries) {
  for (auto at = std::lower_bound(needed_.begin(), needed_.end(), first);
       at != needed_.end() && *at < first + entries.size(); ++at) {
    stored_[at - needed_.begin()] = entries[*at - first];
  }
}

std::optional<WrongEntry> Sample::first_wrong() const {
  const auto read = [&](std::size_t /*move*/, std::uint64_t index) {
    return stored_[std::lower_bound(needed_.begin(), needed_.end(), index) - needed_.begin()];
  };
  PlainSolver solver(spec_);
  for (const std::uint64_t entry : chosen_) {
    solver.seek(entry);
    const int stored = read(0, entry);
    const int due = solver.solve(read);
    if (stored != due) return WrongEntry{entry, solver.position(), stored, due};
  }
  return std::nullopt;
}

}  // namespace nimsweep
