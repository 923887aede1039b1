"""The number game in base 2.

Write a binary number as a 1, any zeros, a full run of m >= 1 ones, and a rest. It is a P-position
exactly when the rest has m - 1 zeros. Of the numbers that have no such run, only 0 is a P-position.
"""

import re

Summary = tuple[str, int]  # The part of the number being read, and m - 1 - (zeros of the rest)
START: Summary = ("lead", 0)


def is_p(number: str) -> bool:
    parts = re.fullmatch("0*10*(1+)(.*)", number)
    if parts is None:
        return "1" not in number
    return parts[2].count("0") == len(parts[1]) - 1


def step(summary: Summary, digit: int) -> Summary:
    """The same rule, read one digit at a time from `START`."""
    part, excess = summary
    if part == "lead":
        return ("gap", 0) if digit else summary
    if part == "gap":
        return ("run", 0) if digit else summary
    if digit == 0:
        return "rest", excess - 1
    return ("run", excess + 1) if part == "run" else summary


def accepts(summary: Summary) -> bool:
    return summary[0] != "gap" and summary[1] == 0
