#include "cli/commands.hpp"

namespace nimsweep::cli {

Command verify_command() {
  return {
      "verify", "Not built yet",
      "",       {},
      0,        [](const Arguments&) -> ExitCode { throw Refusal("'verify' is not built yet"); }};
}

}  // namespace nimsweep::cli
