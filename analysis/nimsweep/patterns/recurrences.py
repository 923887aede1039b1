"""Linear recurrences with integer coefficients in the sequences of a census.

A recurrence of order r is fitted to 2r consecutive terms, and must then predict every later term,
at least HELD_OUT of them. A count of size x scatters by about sqrt(x), so a prediction that moves
by x from the term before is worth log2(1 + x) / 2 bits. A sequence that stands still earns nothing.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import sympy
from sympy.polys.matrices import DomainMatrix

from nimsweep.census import Census
from nimsweep.patterns.finding import MARGIN, Finding

HELD_OUT = 3
MAX_ORDER = 12
MAX_SKIPPED = 4  # Early terms that need not follow the recurrence
COUNTED_VALUES = (1, 2, 3)
MIN_BITS = MARGIN + 2


@dataclass(frozen=True)
class Recurrence:
    coefficients: tuple[int, ...]  # a(n) = coefficients[0] a(n - 1) + ...
    skipped: int
    predicted: int
    bits: float

    def __str__(self) -> str:
        terms = [
            f"{'-' if c < 0 else '+'} {'' if abs(c) == 1 else f'{abs(c)} '}a(n-{back})"
            for back, c in enumerate(self.coefficients, 1)
            if c
        ]
        return "a(n) = " + (" ".join(terms).removeprefix("+ ") or "0")


def fit(terms: Sequence[int]) -> list[int]:
    """The one recurrence of order r that generates these 2r terms, if it is integral, or []."""
    order = len(terms) // 2
    rows = [[*terms[n - order : n][::-1], terms[n]] for n in range(order, 2 * order)]
    equations = DomainMatrix.from_list_sympy(order, order + 1, rows).to_field()
    solved, pivots = equations.rref()
    if tuple(pivots) != tuple(range(order)):
        return []
    found = solved[:, order].to_Matrix()
    return [int(c) for c in found] if all(c.is_integer for c in found) else []


def find_recurrence(terms: Sequence[int]) -> Recurrence | None:
    """The recurrence of least order that passes, if any does."""
    for order in range(1, MAX_ORDER + 1):
        for skipped in range(min(MAX_SKIPPED, len(terms) - 2 * order - HELD_OUT) + 1):
            held_out = range(skipped + 2 * order, len(terms))
            coefficients = fit(terms[skipped : held_out.start])
            if coefficients and all(
                terms[n] == sum(c * terms[n - back] for back, c in enumerate(coefficients, 1))
                for n in held_out
            ):
                bits = sum(math.log2(1 + abs(terms[n] - terms[n - 1])) / 2 for n in held_out)
                if bits >= MIN_BITS:
                    return Recurrence(tuple(coefficients), skipped, len(held_out), bits)
    return None


def sequences(census: Census) -> Iterator[tuple[str, list[int]]]:
    yield "The number of P-positions", census.p_positions
    if census.histograms:
        yield "The largest value", census.max_values
        for value in COUNTED_VALUES:
            yield f"The number of positions of value {value}", census.counts(value)


def search(census: Census) -> Iterator[Finding]:
    for name, terms in sequences(census):
        if found := find_recurrence(terms):
            order, first = len(found.coefficients), found.skipped + 1
            opening = terms[found.skipped :][: order + 3]
            fibonacci = found.coefficients == (1, 1) and any(
                opening[:2] == [sympy.fibonacci(n), sympy.fibonacci(n + 1)] for n in range(10)
            )
            yield Finding(
                "recurrence",
                f"{name} of length n satisfies {found} for n ≥ {first + order}. From length "
                f"{first} it runs {', '.join(map(str, opening))}, …"
                + (": Fibonacci numbers" if fibonacci else ""),
                f"fitted to lengths {first} to {first + 2 * order - 1}; "
                f"predicts the {found.predicted} later terms",
                found.bits,
            )
