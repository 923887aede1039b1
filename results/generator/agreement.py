"""The records must agree with each other, and with each theorem that predicts a census."""

from collections import Counter
from collections.abc import Mapping
from itertools import product

import sympy
from nimsweep.theory.machines import machine
from nimsweep.theory.words import prepend

from generator.runs import Record
from generator.studies import require


def closed_form_histograms(digits: int, last_digit: str) -> list[list[int]]:
    """The histograms of a decimal string game, from its closed form alone."""
    histograms = []
    tails = Counter({0: 1})  # Conway's values of the strings one digit shorter
    for _ in range(digits):
        conway: Counter[int] = Counter()
        losing: Counter[int] = Counter()
        for digit, (value, count) in product(range(10), tails.items()):
            conway[prepend(digit, value)] += count
            losing[digit ^ value] += count
        counts = conway if last_digit == "wins" else losing
        histograms.append([counts[value] for value in range(max(counts) + 1)])
        tails = conway
    return histograms


def check(records: Mapping[str, Record]) -> None:
    sweeps = {name: record for name, record in records.items() if "lengths" in record.answer}
    for (name, one), (other_name, other) in product(sweeps.items(), repeat=2):
        for column in ("p_positions", "histograms"):
            pairs = zip(getattr(one.census, column), getattr(other.census, column), strict=False)
            agree = one.rules != other.rules or all(left == right for left, right in pairs)
            require(agree, f"{name} and {other_name} differ in their {column}")
    for name in ("keep-wins", "keep-loses"):
        predicted = closed_form_histograms(sweeps[name].digits, sweeps[name].rules.last_digit)
        require(sweeps[name].census.histograms == predicted, f"{name} breaks the closed form")
    for name in ("base-2", "table-base-2"):
        fibonacci = [1, *map(sympy.fibonacci, range(1, sweeps[name].digits))]
        require(sweeps[name].census.p_positions == fibonacci, f"{name} is not Fibonacci")
    binary, ternary = sweeps["base-2"].census, sweeps["base-3"].census
    require(binary.max_values == list(binary.lengths), "base-2 has a wrong largest value")
    predicted_counts = machine(3).p_counts(len(ternary.lengths))
    require(ternary.p_positions == predicted_counts, "base-3 differs from the automaton")
    for name in records.keys() - sweeps.keys():
        holds = all(statement["holds"] for statement in records[name].answer["statements"])
        require(holds, f"{name} has a counterexample")
