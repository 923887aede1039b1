#include "cli/commands.hpp"

namespace nimsweep::cli {

Command export_command() {
  return {
      "export", "Not built yet",
      "",       {},
      0,        [](const Arguments&) -> ExitCode { throw Refusal("'export' is not built yet"); }};
}

}  // namespace nimsweep::cli
