#include "cli/commands.hpp"

namespace nimsweep::cli {

Command info_command() {
  return {"info", "Not built yet",
          "",     {},
          0,      [](const Arguments&) -> ExitCode { throw Refusal("'info' is not built yet"); }};
}

}  // namespace nimsweep::cli
