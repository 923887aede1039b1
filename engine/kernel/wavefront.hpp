// The vector kernel: one algorithm for values and outcomes, every base and every instruction set.
//
// The positions of one length form a grid with one axis a digit, and lowering a digit is a rook
// move toward the origin. For each line of the grid we keep a mask, the set of values passed so
// far. A position's options are then the union of its lines' masks and of what erasing reaches:
//
//   reached = masks[0] | masks[1] | ... | erasures
//   bit     = ~reached & (reached + 1)                the mex, as a one-bit mask
//   masks[axis] |= bit                                for every axis
//
// Each vector lane is one position, and geometry.hpp shows why those of one step are independent.
// A lane is a byte, so masks are handled one plane of 8 values at a time: a lane that finds plane p
// full stays pending for plane p + 1. A new plane is opened when a lane first needs it, so values
// are exact however large they get, and small ones pay for no more planes than they use.
//
// The cost is one load, two ORs and one store for each axis, plane and vector.
//
// Include targets.hpp first. `Target` gives a Vector of bytes, the same bits as 16-bit Pairs, and
// any(v): is some lane 255?
#pragma once

#include "kernel/targets.hpp"

namespace nimsweep {

template <class Target>
class WavefrontKernel final : public Kernel {
 public:
  explicit WavefrontKernel(PlanePool& pool) : work_(pool) {}

  void solve(std::span<Block> batch) override {
    for (Block& block : batch) {
      work_.start(block);
      block.shape.outcomes ? solve_block<true>(block) : solve_block<false>(block);
      count_entries(block);
    }
  }

  void absorb(const Block& block) override {
    work_.start(block);
    const Layout& layout = *work_.layout;
    const std::size_t lanes = block.shape.lanes();
    std::uint8_t largest = 0;
    for (const std::uint8_t entry : std::span(block.entries, lanes * layout.rows)) {
      largest = std::max(largest, entry);
    }
    while (!block.shape.outcomes && work_.plane_count * kPlaneBits <= largest) work_.open_plane();
    Sources in{};
    Destinations out{};
    for (std::size_t step = 0; step < layout.active.size(); ++step) {
      if (step % kBatch == 0) {
        for (std::size_t i = 0; i < source_rows(layout.skew); ++i) {
          const std::size_t row = step + i - block.shape.max_skew();
          in[i] = row < layout.rows ? block.entries + row * lanes : work_.spare;
        }
        for (std::size_t i = 0; i < kBatch; ++i) out[i] = work_.skewed(step + i);
        shear(layout.skew, in, out);
      }
      absorb_step(step);
    }
  }

 private:
  using Vector = typename Target::Vector;
  using Pairs = typename Target::Pairs;
  static constexpr std::size_t kWidth = sizeof(Vector);
  static constexpr std::size_t kBatch = Shear::kRows;
  using Sources = std::array<const std::uint8_t*, Shear::kMostSources>;
  using Destinations = std::array<std::uint8_t*, kBatch>;

  static Vector load(const std::uint8_t* from) {
    Vector v;
    std::memcpy(&v, from, kWidth);
    return v;
  }
  static void store(std::uint8_t* to, Vector v) { std::memcpy(to, &v, kWidth); }
  static Vector all(std::uint8_t byte) { return Vector{} + byte; }
  static Vector is_zero(Vector v) { return reinterpret_cast<Vector>(v == 0); }
  static Vector select(Vector mask, Vector yes, Vector no) { return (mask & yes) | (~mask & no); }

  /// Shifts pairs of lanes, which every CPU can. No bit that matters crosses between them.
  static Vector left(Vector v, int n) {
    return reinterpret_cast<Vector>(reinterpret_cast<Pairs>(v) << n);
  }
  static Vector right(Vector v, int n) {
    return reinterpret_cast<Vector>(reinterpret_cast<Pairs>(v) >> n);
  }

  /// 1 << (value % 8).
  static Vector bit_of(Vector value) {
    Vector bit = (value & 1) + 1;
    bit = (value & 2) == 0 ? bit : left(bit, 2);
    return (value & 4) == 0 ? bit : left(bit, 4);
  }
  /// The inverse; 0 for no bit.
  static Vector place_of(Vector bit) {
    return (~is_zero(bit & 0xAA) & 1) | (~is_zero(bit & 0xCC) & 2) | (~is_zero(bit & 0xF0) & 4);
  }

  /// Where a step's masks lie in one plane of a line.
  struct Slot {
    std::size_t offset;
    int shift;
  };
  [[nodiscard]] Slot slot_of(std::size_t step, int packing) const {
    const std::size_t rows = work_.layout->rows;
    const std::size_t row = step < rows ? step : step % rows;
    const int halvings = __builtin_ctz(packing);
    return {(row >> halvings) * work_.layout->pitch,
            static_cast<int>(row & (packing - 1)) * (kPlaneBits >> halvings)};
  }

  template <bool kOutcomes>
  void solve_block(const Block& block) {
    const Layout& layout = *work_.layout;
    const Geometry& shape = block.shape;
    const std::size_t lanes = shape.lanes();
    const std::size_t lag = shape.max_skew();
    const int packing = shape.packing(work_.plane_count - 1);
    const std::size_t sources = source_rows(layout.unskew);
    Sources in{};
    Destinations out{};
    std::size_t row = 0;
    for (std::size_t step = 0; step < layout.active.size(); ++step) {
      work_.feed_erasures(step);
      // With the number of axes fixed, their masks stay in registers.
      switch (shape.digits()) {
        case 5:
          solve_step<kOutcomes, 5>(step, packing);
          break;
        case 6:
          solve_step<kOutcomes, 6>(step, packing);
          break;
        default:
          solve_step<kOutcomes, 0>(step, packing);
      }
      for (; row < layout.rows && std::min(row + kBatch, layout.rows) + lag <= step + 1;
           row += kBatch) {
        for (std::size_t i = 0; i < sources; ++i) in[i] = work_.skewed(row + i);
        for (std::size_t i = 0; i < kBatch; ++i) {
          out[i] = row + i < layout.rows ? block.entries + (row + i) * lanes : work_.spare;
        }
        shear(layout.unskew, in, out);
      }
    }
  }

  template <bool kOutcomes, int kAxes>
  [[gnu::noinline]] void solve_step(std::size_t step, int packing) {
    const Layout& layout = *work_.layout;
    const int axis_count = kAxes != 0 ? kAxes : layout.shape.digits();
    std::array<AxisStep, kAxes != 0 ? kAxes : kMaxAxes> axes;
    for (int a = 0; a < axis_count; ++a) axes[a] = layout.axes[step * axis_count + a];
    const Slot whole = slot_of(step, 1);
    const Slot packed = slot_of(step, packing);
    const std::uint8_t* const active = layout.active[step];
    const std::uint8_t* const last_is_zero = layout.last_is_zero;
    const std::uint8_t* const last_digit = layout.last_digit;
    const std::uint8_t* const heads = work_.heads;
    std::uint8_t* const carried = work_.carried(step);
    const std::uint8_t* const carried_before = work_.carried(step + 1);
    std::uint8_t* const solved = work_.skewed(step);
    const Vector base = all(layout.shape.base);
    int plane_count = work_.plane_count;

    for (std::size_t lane = 0, pitch = layout.pitch; lane < pitch; lane += kWidth) {
      Vector pending = load(active + lane);
      const Vector at_zero = load(last_is_zero + lane);
      Vector erased_bit;      // What erasing the last digit reaches,
      Vector erased_plane{};  // and 8 times its plane.
      Vector value{};
      if constexpr (kOutcomes) {
        // A head's byte travels along its line, one lane a step.
        const Vector head = select(at_zero, load(heads + lane), load(carried_before + lane - 1));
        store(carried + lane, head);
        erased_bit = 1 & select(at_zero, ~is_zero(head & Erasures::kZeroIsP),
                                is_zero((head & Erasures::kDigitIsP) ^ load(last_digit + lane)));
        const Vector killed = at_zero & ~is_zero(head & Erasures::kHeadIsP);
        pending &= ~killed;
        value = killed & base;
      } else {
        const Vector head = load(heads + lane);
        erased_bit = bit_of(head) & at_zero;
        erased_plane = head & 0xF8;
      }

      Vector keep[axes.size()];
      for (int a = 0; a < axis_count; ++a) keep[a] = load(axes[a].keep + lane);
      Vector found{};
      for (int p = 0;; ++p, erased_plane -= kPlaneBits) {
        if (p == plane_count) {
          if (kOutcomes || !Target::any(pending)) [[likely]]
            break;
          work_.open_plane();
          ++plane_count;
        }
        const OpenPlane& plane = work_.planes[p];
        const Slot slot = kOutcomes && p == plane_count - 1 ? packed : whole;
        const std::size_t at = slot.offset + lane;
        const int first_update = plane.first_update;
        const int line_count = plane.count;
        std::uint8_t* const masks = plane.masks + lane;

        Vector reached{};

        for (int i = 0; i < line_count; ++i) {
          reached |= load(plane.lines[i] + at);
          __builtin_prefetch(plane.lines[i] + at + 2048, 1, 2);
        }

        if constexpr (kOutcomes) reached = right(reached, slot.shift);
        reached |= all(plane.everywhere) | (erased_bit & is_zero(erased_plane));
        Vector passed[axes.size()];  // NOLINT(modernize-avoid-c-arrays): std::array drops the
                                     // vector attribute
        for (int a = 0; a < axis_count; ++a) reached |= passed[a] = load(masks + axes[a].from);

        const Vector free = ~reached & pending;
        const Vector bit = free & -free;
        pending &= is_zero(free);
        found |= bit;
        value += pending & kPlaneBits;

        for (int a = 0; a < axis_count; ++a) {
          store(masks + axes[a].to, (passed[a] | bit) & keep[a]);
        }
        const Vector stored = kOutcomes ? left(bit, slot.shift) : bit;
        for (int i = first_update; i < line_count; ++i) {
          std::uint8_t* const line = plane.lines[i] + at;
          store(line, load(line) | stored);
        }
      }
      value |= place_of(found);
      store(solved + lane, kOutcomes ? (value < base ? value : base) : value);
    }
  }

  static std::size_t source_rows(const Shear& by) { return (by.coarse.size() + 2) * kBatch - 1; }

  /// out[i][lane] = in[i + amount(lane)][lane], which turns skewed order into natural order, or the
  /// reverse. It is a barrel shifter: after the multiples of 16, stages of 8, 4, 2 and 1 rows each
  /// move the lanes whose amount has that bit.
  [[gnu::noinline]] void shear(const Shear& by, const Sources& in, const Destinations& out) const {
    // Downward, so that a row's padding is overwritten by the rows that follow it.
    for (std::size_t lane = work_.layout->pitch; lane != 0;) {
      lane -= kWidth;
      Vector rows[2 * kBatch - 1];
#pragma GCC unroll 32
      for (std::size_t i = 0; i < 2 * kBatch - 1; ++i) rows[i] = load(in[i] + lane);
      for (std::size_t m = 0; m < by.coarse.size(); ++m) {
        const Vector moves = load(by.coarse[m] + lane);
        if (!Target::any(moves)) continue;
#pragma GCC unroll 32
        for (std::size_t i = 0; i < 2 * kBatch - 1; ++i) {
          rows[i] = select(moves, load(in[i + (m + 1) * kBatch] + lane), rows[i]);
        }
      }
#pragma GCC unroll 4
      for (int bit = 3; bit >= 0; --bit) {
        const Vector moves = load(by.fine[bit] + lane);
        const std::size_t distance = std::size_t{1} << bit;
#pragma GCC unroll 32
        for (std::size_t i = 0; i < kBatch + distance - 1; ++i) {
          rows[i] = select(moves, rows[i + distance], rows[i]);
        }
      }
#pragma GCC unroll 16
      for (std::size_t i = 0; i < kBatch; ++i) store(out[i] + lane, rows[i]);
    }
  }

  void absorb_step(std::size_t step) {
    const Layout& layout = *work_.layout;
    std::array<Slot, kMaxPlanes> slots;
    const int plane_count = work_.plane_count;
    for (int p = 0; p < plane_count; ++p) slots[p] = slot_of(step, layout.shape.packing(p));
    const Vector no_entry = all(layout.shape.outcomes ? layout.shape.base : 255);
    for (std::size_t lane = 0; lane < layout.pitch; lane += kWidth) {
      const Vector value = load(work_.skewed(step) + lane);
      const Vector bit =
          bit_of(value) & load(layout.active[step] + lane) & ~is_zero(value ^ no_entry);
      for (int p = 0; p < plane_count; ++p) {
        const OpenPlane& plane = work_.planes[p];
        const Vector stored =
            left(bit & is_zero((value & 0xF8) ^ all(p * kPlaneBits)), slots[p].shift);
        for (int i = plane.first_update; i < plane.count; ++i) {
          std::uint8_t* const line = plane.lines[i] + slots[p].offset + lane;
          store(line, load(line) | stored);
        }
      }
    }
  }

  /// The values on a line all differ, so the finished masks of one axis hold the histogram in a
  /// fraction of the block's size. Counting them also empties them for the next block.
  void count_entries(Block& block) const {
    const Layout& layout = *work_.layout;
    const bool counted = block.shape.row_digits > 0;
    block.counts.assign(counted ? work_.plane_count * kPlaneBits + 1 : 0, 0);
    std::uint64_t total = 0;
    for (int p = 0; p < work_.plane_count; ++p) {
      std::uint8_t* const masks = work_.planes[p].masks;
      for (std::size_t at = layout.top_masks; at < layout.plane_size;) {
        Vector counters[kPlaneBits]{};  // NOLINT(modernize-avoid-c-arrays)
        for (const std::size_t end = std::min(layout.plane_size, at + 255 * kWidth); at < end;
             at += kWidth) {
          const Vector mask = load(masks + at);
          for (int b = 0; b < kPlaneBits; ++b) counters[b] += right(mask, b) & 1;
        }
        for (int b = 0; b < kPlaneBits; ++b) {
          const Pairs pairs = reinterpret_cast<Pairs>(counters[b]);
          const Pairs sums = (pairs & 0xFF) + (pairs >> 8);
          std::uint16_t sum = 0;
          for (std::size_t i = 0; i < kWidth / 2; ++i) sum += sums[i];
          block.counts[p * kPlaneBits + b] += sum;
          total += sum;
        }
      }
      std::memset(masks, 0, layout.plane_size);
    }
    if (counted && block.shape.outcomes)
      block.counts[block.shape.base] = block.shape.size() - total;
  }

  Workspace work_;
};

}  // namespace nimsweep
