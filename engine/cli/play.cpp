#include "cli/commands.hpp"

namespace nimsweep::cli {

Command play_command() {
  return {"play", "Not built yet",
          "",     {},
          0,      [](const Arguments&) -> ExitCode { throw Refusal("'play' is not built yet"); }};
}

}  // namespace nimsweep::cli
