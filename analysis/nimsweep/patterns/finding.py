"""What a search reports, and the yardstick of chance that every search uses.

Evidence is in bits: b bits mean that a table with the same census and shuffled entries would show
the pattern with a probability of about 2^-b. A search that tries n patterns reports those with at
least log2(n) + MARGIN bits.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nimsweep.table import DigitTable, Kind

MARGIN = 10
BUDGET = 120_000_000  # The longest length that a search reads in full has at most these positions


@dataclass(frozen=True)
class Finding:
    search: str  # "recurrence", "identity", "family" or "classes"
    statement: str
    evidence: str
    bits: float
    claim: str | None = None  # The statement for `nimsweep check`, where it can be put that way


def threshold(patterns_tried: int) -> float:
    return math.log2(max(1, patterns_tried)) + MARGIN


def shares(table: DigitTable, kind: Kind, length: int) -> NDArray[np.float64]:
    """By entry: its share of the positions of one length. Outcomes have N at 0 and P at 1."""
    census = table.census
    positions, p_positions = census.positions[length - 1], census.p_positions[length - 1]
    if kind == "values":
        return np.array(census.histograms[length - 1]) / positions
    return np.array([positions - p_positions, p_positions]) / positions


def match_bits(table: DigitTable, kind: Kind, length: int) -> float:
    """The evidence in two entries of one length being equal."""
    return -math.log2(np.square(shares(table, kind, length)).sum())


def longest_within(table: DigitTable, budget: int) -> int:
    return max(1, sum(positions <= budget for positions in table.census.positions))
