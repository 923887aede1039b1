#include "cli/census_report.hpp"
#include "cli/commands.hpp"
#include "cli/common.hpp"
#include "game/indexing.hpp"
#include "table/writer.hpp"
#include "verify/reference.hpp"

namespace nimsweep::cli {
namespace {

ExitCode run(const Arguments& arguments) {
  const Rules rules = rules_from(arguments);
  const TableSpec spec{rules, arguments.integer("digits", 1, floor_log(rules.base, 1 << 30)),
                       arguments.has("outcomes")};
  const std::uint64_t chunk = power(rules.base, floor_log(rules.base, 1 << 20));
  std::optional<TableWriter> writer;
  if (const auto output = output_from(arguments)) writer.emplace(*output, spec, chunk);
  const auto entries = solve_reference(spec, no_progress);
  Census census;
  for (int part = 0; part < spec.part_count(); ++part) {
    const Range range = spec.part(part);
    for (std::uint64_t at = range.first; at < range.end(); at += chunk) {
      const auto some = std::span(entries).subspan(at, std::min(chunk, range.size));
      tally(census, spec, part, at, some);
      if (writer) writer->write_chunk(at, some);
    }
  }
  if (writer) writer->commit(census);
  arguments.has("json") ? print_json(census_json(spec, census)) : print_census(spec, census);
  return ExitCode::done;
}

}  // namespace

Command sweep_command() {
  return {"sweep",
          "Solve every position of a digit-removal game up to N digits",
          "Usage: nimsweep sweep --digits N",
          {{{"digits", "N", "the longest length"}, {"outcomes", "", "only who wins"}},
           rules_options(),
           output_options(),
           {threads_option(), json_option()}},
          0,
          run};
}

}  // namespace nimsweep::cli
