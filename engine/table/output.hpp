#pragma once

#include <filesystem>
#include <string>

namespace nimsweep {

enum class Compression { deflate, none };

/// Where and how to write a table.
struct Output {
  std::filesystem::path path;
  Compression compression = Compression::deflate;
  bool force = false;   ///< May replace an existing file
  std::string command;  ///< Recorded in the table
};

}  // namespace nimsweep
