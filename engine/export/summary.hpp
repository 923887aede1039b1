// Small tables for papers and the OEIS.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "export/sheet.hpp"
#include "table/reader.hpp"

namespace nimsweep::exporting {

enum class Sequence : std::uint8_t { p_count, max_value, first_position };
inline constexpr std::array<std::string_view, 3> kSequenceNames{"p-count", "max-value",
                                                                "first-position"};

/// Returns what the user should know of the terms, or nothing. Throws Refusal if the table or the
/// format has no such sequence.
std::string write_sequence(const TableHeader& header, Sequence sequence, const Style& style,
                           Sink& sink);

/// By length: positions, P-positions and the largest value.
void write_census(const TableHeader& header, const Style& style, Sink& sink);

/// The positions of two digits, or two heaps, with a row for the first and a column for the second.
void write_grid(const TableReader& table, const Style& style, Sink& sink);

}  // namespace nimsweep::exporting
