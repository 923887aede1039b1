#include "cli/commands.hpp"

namespace nimsweep::cli {

Command value_command() {
  return {"value", "Not built yet",
          "",      {},
          0,       [](const Arguments&) -> ExitCode { throw Refusal("'value' is not built yet"); }};
}

}  // namespace nimsweep::cli
