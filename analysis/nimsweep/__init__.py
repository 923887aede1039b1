"""Reads the tables that nimsweep writes. docs/analysis.md describes the package."""

from nimsweep.census import Census
from nimsweep.errors import FailureError, RefusalError
from nimsweep.rules import Rules
from nimsweep.table import DigitTable, NimTable, open_table
from nimsweep.version import VERSION as __version__

__all__ = [
    "Census",
    "DigitTable",
    "FailureError",
    "NimTable",
    "RefusalError",
    "Rules",
    "__version__",
    "open_table",
]
