#include "cli/commands.hpp"

namespace nimsweep::cli {

Command sweep_command() {
  return {"sweep", "Not built yet",
          "",      {},
          0,       [](const Arguments&) -> ExitCode { throw Refusal("'sweep' is not built yet"); }};
}

}  // namespace nimsweep::cli
