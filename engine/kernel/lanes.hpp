// Operations on vectors of byte lanes, for any instruction set.
//
// Include targets.hpp first. `Target` gives a Vector of bytes, the same bits as 16-bit Pairs, and
//
//   any(v)                       whether some lane is 255;
//   look_up(low, high, at)       low[at[c]] in lane c < 32 and high[at[c]] above, for at[c] < 16.
#pragma once

#include "kernel/targets.hpp"

namespace nimsweep {

template <class Target>
struct Lanes {
  using Vector = typename Target::Vector;
  using Pairs = typename Target::Pairs;
  static constexpr std::size_t kWidth = sizeof(Vector);

  /// std::array would drop the attribute that makes its elements vectors.
  template <std::size_t kCount>
  using Vectors = Vector[kCount];  // NOLINT(modernize-avoid-c-arrays)

  static Vector load(const std::uint8_t* from) {
    Vector v;
    std::memcpy(&v, from, kWidth);
    return v;
  }
  static void store(std::uint8_t* to, Vector v) { std::memcpy(to, &v, kWidth); }
  static Vector all(std::uint8_t byte) { return Vector{} + byte; }
  static Vector is_zero(Vector v) { return reinterpret_cast<Vector>(v == 0); }
  static Vector select(Vector mask, Vector yes, Vector no) { return (mask & yes) | (~mask & no); }

  /// Shifts pairs of lanes, which every CPU can. No bit that matters may cross between them.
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
    Vector place = (bit & 0xAA) != 0 ? all(1) : Vector{};
    place = (bit & 0xCC) != 0 ? place + 2 : place;
    return (bit & 0xF0) != 0 ? place + 4 : place;
  }
  /// `bit` in the lanes whose value lies in this plane.
  static Vector in_plane(Vector bit, Vector value, int plane) {
    return (value & 0xF8) == all(plane * kPlaneBits) ? bit : Vector{};
  }

  /// Gives each lane of one vector the byte that belongs to its head.
  struct Spread {
    Spread(const Layout& layout, std::size_t lane)
        : windows{layout.windows[lane / kWindowLanes],
                  layout.windows[(lane + kWidth - 1) / kWindowLanes]},
          at(load(layout.in_window + lane)) {}
    Vector operator()(const std::uint8_t* heads) const {
      return Target::look_up(heads + windows[0], heads + windows[1], at);
    }

    std::array<std::size_t, 2> windows;
    Vector at;
  };

  using Sources = std::array<const std::uint8_t*, Shear::kMostSources>;
  using Destinations = std::array<std::uint8_t*, Shear::kRows>;

  /// out[i][lane] = in[i + amount(lane)][lane], which turns skewed order into natural order, or the
  /// reverse. It is a barrel shifter: after the multiples of 16, stages of 8, 4, 2 and 1 rows each
  /// move the lanes whose amount has that bit. The offsets are added to all rows.
  [[gnu::noinline]] static void shear(const Shear& by, std::size_t width, const Sources& in,
                                      const Destinations& out, std::size_t in_offset = 0,
                                      std::size_t out_offset = 0) {
    constexpr std::size_t kRows = Shear::kRows;
    // Downward, so that a row's padding is overwritten by the rows that follow it.
    for (std::size_t lane = (width + kWidth - 1) / kWidth * kWidth; lane != 0;) {
      lane -= kWidth;
      const std::size_t from = in_offset + lane;
      Vectors<2 * kRows - 1> rows;
#pragma GCC unroll 32
      for (std::size_t i = 0; i < 2 * kRows - 1; ++i) rows[i] = load(in[i] + from);
      for (std::size_t m = 0; m < by.coarse.size(); ++m) {
        const Vector moves = load(by.coarse[m] + lane);
        if (!Target::any(moves)) continue;
#pragma GCC unroll 32
        for (std::size_t i = 0; i < 2 * kRows - 1; ++i) {
          rows[i] = select(moves, load(in[i + (m + 1) * kRows] + from), rows[i]);
        }
      }
#pragma GCC unroll 4
      for (int bit = 3; bit >= 0; --bit) {
        const Vector moves = load(by.fine[bit] + lane);
        const std::size_t distance = std::size_t{1} << bit;
#pragma GCC unroll 32
        for (std::size_t i = 0; i < kRows + distance - 1; ++i) {
          rows[i] = select(moves, rows[i + distance], rows[i]);
        }
      }
#pragma GCC unroll 16
      for (std::size_t i = 0; i < kRows; ++i) store(out[i] + out_offset + lane, rows[i]);
    }
  }

  /// The sources that make steps `step` to `step` + 15 from rows in natural order.
  static Sources natural_rows(const Layout& layout, const std::uint8_t* first, std::size_t stride,
                              std::size_t step) {
    Sources in;
    for (std::size_t i = 0; i < layout.skew.sources(); ++i) {
      const std::size_t row = step + i - layout.shape.max_skew();
      in[i] = first + (row < layout.rows ? row * stride : 0);  // Idle lanes ignore what they get.
    }
    return in;
  }
};

}  // namespace nimsweep
