#include "cli/commands.hpp"

namespace nimsweep::cli {

Command check_command() {
  return {"check", "Not built yet",
          "",      {},
          0,       [](const Arguments&) -> ExitCode { throw Refusal("'check' is not built yet"); }};
}

}  // namespace nimsweep::cli
