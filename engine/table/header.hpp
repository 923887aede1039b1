#pragma once

#include <string>

#include "census/census.hpp"
#include "game/table_spec.hpp"

namespace nimsweep {

inline constexpr int kFormatVersion = 1;

/// Everything that a table file says about its entries. docs/table-format.md gives the layout.
struct TableHeader {
  TableSpec spec;
  Census census;  ///< With the digest
  std::string version;
  std::string commit;
  std::string command;
};

}  // namespace nimsweep
