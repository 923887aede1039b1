#include "cli/commands.hpp"

namespace nimsweep::cli {

Command nim_command() {
  return {"nim", "Not built yet",
          "",    {},
          0,     [](const Arguments&) -> ExitCode { throw Refusal("'nim' is not built yet"); }};
}

}  // namespace nimsweep::cli
