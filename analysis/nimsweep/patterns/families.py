"""Periodicity along families of positions: a prefix, a block repeated k times, and a suffix.

A sequence is *arithmetic periodic* with period p and saltus s if a(k + p) = a(k) + s from some k
on, and periodic if s = 0. The first period, and one more term if s is not 0, fix the pattern. Each
later term is a prediction, worth the more the rarer that entry is at its length.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from operator import attrgetter

import numpy as np

from nimsweep.patterns.finding import Finding, shares, threshold
from nimsweep.rules import Rules
from nimsweep.table import DigitTable, Kind, NimTable

MIN_PREDICTED = 3
MAX_DIGIT = 9
PAIRS_FROM = 16  # In shorter tables a block of two digits repeats too seldom to show anything


@dataclass(frozen=True)
class Family:
    prefix: str
    block: str
    suffix: str

    def __str__(self) -> str:
        return f"{self.prefix}({self.block})^k{self.suffix and ' '}{self.suffix}"

    @property
    def size(self) -> int:
        return len(self.prefix + self.block + self.suffix)

    def members(self, digits: int) -> list[str]:
        """For k = 1, 2, ..."""
        most = (digits - len(self.prefix) - len(self.suffix)) // len(self.block)
        return [self.prefix + self.block * k + self.suffix for k in range(1, most + 1)]


@dataclass(frozen=True)
class Period:
    skipped: int
    period: int
    saltus: int

    @property
    def fitted(self) -> int:
        return self.skipped + self.period + (self.saltus != 0)


def find_period(terms: Sequence[int]) -> Period | None:
    """The pattern that the fewest terms fix, of those that predict enough.

    That is a whole period, MIN_PREDICTED terms, and as many terms as the pattern skips.
    """
    found = []
    for period in range(1, len(terms) // 2 + 1):
        steps = [later - term for term, later in zip(terms, terms[period:], strict=False)]
        skipped = max((k + 1 for k, step in enumerate(steps) if step != steps[-1]), default=0)
        pattern = Period(skipped, period, steps[-1])
        needed = max(MIN_PREDICTED, period, skipped)
        if pattern.saltus >= 0 and len(terms) - pattern.fitted >= needed:
            found.append(pattern)
    return min(found, key=attrgetter("fitted"), default=None)


def examine(
    name: str, kind: Kind, terms: list[int], chances: list[float], first_k: int, tried: int
) -> Iterator[Finding]:
    """`chances` gives each term's share among the positions like it."""
    pattern = find_period(terms)
    if pattern is None:
        return
    bits = float(-np.log2(chances[pattern.fitted :]).sum())
    if bits < threshold(tried * (pattern.skipped + 1) * pattern.period):  # These were chosen too
        return
    opening = terms[pattern.skipped :][: pattern.period + 3]
    shown = [str(term) if kind == "values" else "NP"[term] for term in opening]
    saltus = f" and saltus {pattern.saltus}" if pattern.saltus else ""
    yield Finding(
        "family",
        f"The {kind} of {name} have period {pattern.period}{saltus} from k = "
        f"{first_k + pattern.skipped}: {', '.join(shown)}, …",
        f"fitted to k < {first_k + pattern.fitted}; "
        f"predicts the {len(terms) - pattern.fitted} later terms",
        bits,
    )


def families(rules: Rules, digits: int) -> list[Family]:
    """Prefix and suffix have at most one digit, which does not just continue the block."""
    alphabet = rules.alphabet[: MAX_DIGIT + 1]
    blocks = list(alphabet)
    if digits >= PAIRS_FROM:
        blocks += [a + b for a, b in product(alphabet, repeat=2) if a != b]
    return [
        Family(prefix, block, suffix)
        for prefix, block, suffix in product(["", *alphabet], blocks, ["", *alphabet])
        if prefix != block[-1] and suffix != block and rules.is_position(f"{prefix}{block}0")
    ]


def search(table: DigitTable) -> Iterator[Finding]:
    members = {f: f.members(table.digits) for f in families(table.rules, table.digits)}
    words = [word for family in members.values() for word in family]
    read = table.take(table.kinds[0], [table.rules.index(word) for word in words])
    entry = dict(zip(words, map(int, read), strict=True))
    chance = {(k, n): shares(table, k, n) for k in table.kinds for n in table.census.lengths}
    sizes = Counter(family.size for family in members)
    for family, positions in members.items():
        # A simple family competes only with those as simple.
        tried = sum(sizes[size] for size in range(family.size + 1)) * len(table.kinds)
        for kind in table.kinds:
            derived = kind != table.kinds[0]
            terms = [int(entry[word] == 0) if derived else entry[word] for word in positions]
            chances = [chance[kind, len(w)][t] for w, t in zip(positions, terms, strict=True)]
            if found := list(examine(str(family), kind, terms, chances, 1, tried)):
                yield from found
                break  # The values tell the outcomes


def search_nim(table: NimTable) -> Iterator[Finding]:
    """The families (a, k, 0, ..., 0) with a small, or (k) if there is one heap."""
    firsts = range(min(table.max_heap, MAX_DIGIT) + 1)
    heads: list[tuple[int, ...]] = [(first,) for first in firsts] if table.heaps > 1 else [()]
    chance = np.array(table.census.histograms[0]) / table.census.positions[0]
    for head in heads:
        zeros = (0,) * (table.heaps - len(head) - 1)
        terms = table[(*head, slice(None), *zeros)].tolist()
        name = f"({', '.join(map(str, (*head, 'k', *zeros)))})"
        yield from examine(name, "values", terms, chance[terms].tolist(), 0, len(heads))
