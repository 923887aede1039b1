# Writes OUTPUT, and touches it only when the version or the commit has changed.
set(commit unknown)
if(EXISTS ${SOURCE}/.git)
  execute_process(COMMAND git describe --always --dirty --abbrev=12 --exclude=*
                  WORKING_DIRECTORY ${SOURCE} OUTPUT_VARIABLE described RESULT_VARIABLE failed
                  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(NOT failed)
    set(commit ${described})
  endif()
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT [[
#include "base/version.hpp"
const char* nimsweep::version() { return "@VERSION@"; }
const char* nimsweep::commit() { return "@commit@"; }
]] @ONLY)
