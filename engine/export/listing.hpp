// Streams a table's positions, or those that meet a condition.
#pragma once

#include <cstdint>

#include "claim/claim.hpp"
#include "claim/scan.hpp"
#include "claim/tables.hpp"
#include "export/sheet.hpp"

namespace nimsweep::exporting {

/// Counts up to the last position written, if the limit ends the listing.
struct Listed {
  std::uint64_t checked = 0;
  std::uint64_t skipped = 0;
  bool lost_zeros = false;  ///< A b-file gave a string such as 007 as a number
};

/// `condition` may be null. Throws Refusal if the format cannot express this listing.
Listed write_listing(claim::Tables& tables, const claim::Claim* condition, const claim::Scan& scan,
                     const Style& style, Sink& sink);

}  // namespace nimsweep::exporting
