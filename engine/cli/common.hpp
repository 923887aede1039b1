// Options that several commands share, each with the function that reads it.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "cli/arguments.hpp"
#include "game/rules.hpp"
#include "table/output.hpp"

namespace nimsweep::cli {

/// --base, --leading-zeros, --last-digit
std::vector<Option> rules_options();
Rules rules_from(const Arguments& arguments);

Option play_option();
Play play_from(const Arguments& arguments);

Option threads_option();
int threads_from(const Arguments& arguments);

/// --output, --compression, --force
std::vector<Option> output_options();
std::optional<Output> output_from(const Arguments& arguments);

Option json_option();

/// The first operand, which names a table.
const std::string& table_operand(const Arguments& arguments);

/// Writes a line to stderr, unless --quiet is given.
void note(const Arguments& arguments, std::string_view line);

}  // namespace nimsweep::cli
