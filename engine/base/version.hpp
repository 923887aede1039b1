#pragma once

namespace nimsweep {

const char* version();

/// The git commit of this build, with "-dirty" if the tree differed from it, or "unknown".
const char* commit();

}  // namespace nimsweep
