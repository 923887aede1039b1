#include "claim/lookup.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "claim/batch.hpp"
#include "game/indexing.hpp"

namespace nimsweep::claim {
namespace {

constexpr int kHintBits = 16;

}  // namespace

void expand(const TableSpec& spec, const std::uint8_t* entries, std::uint64_t first_entry,
            Range indices, std::uint8_t* out) {
  if (!spec.outcomes) {
    std::copy_n(entries + (indices.first - first_entry), indices.size, out);
    return;
  }
  std::fill_n(out, indices.size, 1);
  const std::uint64_t base = spec.rules.base;
  const std::uint8_t* p_digit = entries + (indices.first / base - first_entry);
  for (std::uint64_t row = indices.first / base * base; row < indices.end(); row += base) {
    const std::uint64_t digit = *p_digit++;
    const std::uint64_t lane = row + digit - indices.first;
    // Whether a row has a P-position is too irregular for a branch.
    const std::uint64_t found = std::uint64_t{digit < base} & std::uint64_t{lane < indices.size};
    std::uint8_t unused = 0;
    *(found != 0 ? out + lane : &unused) = 0;
  }
}

Lookup::Lookup(const TableSpec& spec, ChunkCache& cache, std::uint64_t held_limit)
    : spec_(spec),
      base_(radix(spec)),
      powers_{1},
      starts_{0},
      cache_(cache),
      held_limit_(held_limit),
      hint_shift_(static_cast<int>(std::bit_width(spec.entries() >> kHintBits))) {
  for (int length = 1; length <= longest(spec); ++length) {
    powers_.push_back(powers_.back() * base_);
    starts_.push_back(spec.nim ? 0 : static_cast<std::int64_t>(index_of(spec.rules, length, 0)));
  }
}

Positions Lookup::rebased(Positions positions, int base, Lanes& live) const {
  if (base == base_) return positions;
  Column rest = confine(positions.number, 0, INT64_MAX, live);
  positions.number = 0;
  for (int place = 0; place < longest(spec_) && rest.high() > 0; ++place) {
    positions.number = positions.number + confine(rest % base, 0, base_ - 1, live) * powers_[place];
    rest = rest / base;
  }
  live = compare(Op::equal, rest, 0, live);
  return positions;
}

Column Lookup::values(const Positions& positions, Lanes& live) {
  const Column indices = indices_of(positions, live);
  if (live.empty()) return 0;
  if (indices.is_ramp()) {
    copy_run(indices, live);
  } else {
    gather(indices, live);
  }
  return indices.is_constant() ? Column(bytes_[0]) : widen(bytes_, live.end());
}

Lanes Lookup::p_positions(const Positions& positions, Lanes& live) {
  const Column indices = indices_of(positions, live);
  return p_at(indices, live);
}

Column Lookup::winning_moves(const Positions& positions, Lanes& live) {
  const Column number = confine(positions.number, 0, powers_.back() - 1, live);
  const Column lengths = confine(lengths_of(positions, number), 1, longest(spec_), live);
  auto [column, values] = Column::array(live.end(), 0, longest(spec_) * base_);
  std::int64_t* counts = values;
  std::fill_n(counts, column.size(), 0);
  for_each_value(lengths, live, [&](std::int64_t length, const Lanes& lanes) {
    count_winning_moves(number, static_cast<int>(length), lanes, counts);
  });
  return column;
}

void Lookup::count_winning_moves(const Column& number, int length, const Lanes& live,
                                 std::int64_t* counts) {
  const auto count = [counts](const Lanes& lanes) {
    lanes.for_each([counts](int lane) { ++counts[lane]; });
  };
  for (int place = 0; place < length; ++place) {
    const std::int64_t weight = powers_[length - 1 - place];
    const Column digit = number / weight % base_;
    for (std::int64_t step = 1; step <= digit.high(); ++step) {
      count(p_at(number + (starts_[length] - step * weight),
                 compare(Op::greater_equal, digit, step, live)));
    }
    if (spec_.nim) continue;
    Lanes erasing = compare(Op::equal, digit, 0, live);
    if (erasing.empty()) continue;
    if (place == 0) {
      // The empty board is a P-position, if the move to it exists.
      if (spec_.rules.last_digit == LastDigit::wins) count(erasing);
      continue;
    }
    const Column left = number / (weight * base_);
    // 10101 reaches 101 by erasing and by lowering its first digit, and that is one option.
    if (spec_.rules.drops()) {
      erasing = compare(Op::not_equal, left, number % powers_[length - 1], erasing);
    }
    count(p_at(left + starts_[place], erasing));
  }
}

Column Lookup::lengths_of(const Positions& positions, const Column& number) const {
  if (spec_.nim) return longest(spec_);
  if (keeps_zeros(spec_) && positions.length.low() > 0) return positions.length;
  const Lanes all = Lanes::below(std::max(1, number.size()));
  Column lengths = 1;
  for (int length = 1; length < longest(spec_); ++length) {
    const Lanes longer = compare(Op::greater_equal, number, powers_[length], all);
    lengths = merge(longer, length + 1, all - longer, lengths);
  }
  return keeps_zeros(spec_) ? calculate(Op::max, lengths, positions.length) : lengths;
}

Column Lookup::indices_of(const Positions& positions, Lanes& live) const {
  Column number = confine(positions.number, 0, powers_.back() - 1, live);
  if (!keeps_zeros(spec_)) return number;
  const Column lengths = confine(lengths_of(positions, number), 1, longest(spec_), live);
  return number +
         map_values(lengths, live, [&](std::int64_t length) { return Column(starts_[length]); });
}

Lanes Lookup::p_at(const Column& indices, const Lanes& live) {
  if (live.empty()) return {};
  if (indices.is_ramp()) {
    copy_run(indices, live);
  } else if (spec_.outcomes) {
    const Column rows = indices / base_;
    gather(rows, live);
    return compare(Op::equal, widen(bytes_, live.end()), indices - rows * base_, live);
  } else {
    gather(indices, live);
  }
  return zeros_of(bytes_, live);
}

void Lookup::copy_run(const Column& indices, const Lanes& live) {
  const int per_entry = spec_.positions_per_entry();
  for (int lane = live.first(), end = live.end(); lane < end;) {
    const auto index = static_cast<std::uint64_t>(indices[lane]);
    const Chunk& chunk = chunk_at(index / per_entry);
    const auto size = std::min<std::uint64_t>(end - lane, chunk.range.end() * per_entry - index);
    expand(spec_, chunk.entries.data(), chunk.range.first, {index, size}, &bytes_[lane]);
    lane += static_cast<int>(size);
  }
}

void Lookup::gather(const Column& entries, const Lanes& live) {
  std::uint8_t* out = bytes_.data();
  const auto first = static_cast<std::uint64_t>(entries[live.first()]);
  const Chunk& first_chunk = chunk_at(first);
  const std::uint64_t start = first_chunk.range.first;
  const std::uint8_t* bytes = first_chunk.entries.data();
  if (entries.is_constant()) {
    bytes_.fill(bytes[first - start]);
  } else if (std::cmp_greater_equal(entries.low(), start) &&
             std::cmp_less(entries.high(), first_chunk.range.end())) {
    live.for_each([=, at = entries.values()](int lane) { out[lane] = bytes[at[lane] - start]; });
  } else {
    live.for_each([this, out, at = entries.values()](int lane) {
      const Chunk& chunk = chunk_at(at[lane]);
      out[lane] = chunk.entries[at[lane] - chunk.range.first];
    });
  }
}

inline const Lookup::Chunk& Lookup::chunk_at(std::uint64_t entry) {
  const Chunk* hint = hints_.empty() ? nullptr : hints_[entry >> hint_shift_];
  return hint != nullptr && entry - hint->range.first < hint->range.size ? *hint : hold(entry);
}

const Lookup::Chunk& Lookup::hold(std::uint64_t entry) {
  auto found = held_.upper_bound(entry);
  if (found == held_.end() || found->second->range.first > entry) {
    if (held_.empty() || held_bytes_ > held_limit_) {
      hints_.assign((spec_.entries() >> hint_shift_) + 1, nullptr);
      held_.clear();
      held_bytes_ = 0;
    }
    const auto chunk = cache_.chunk_at(entry);
    held_bytes_ += chunk->range.size;
    found = held_.emplace(chunk->range.end(), chunk).first;
  }
  hints_[entry >> hint_shift_] = found->second.get();
  return *found->second;
}

}  // namespace nimsweep::claim
