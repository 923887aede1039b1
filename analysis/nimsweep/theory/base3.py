"""The number game in base 3: an automaton with one counter that finds the P-positions.

It reads a number from the left. Its *summary* of a prefix is a state and a counter, the level, or
None if erasing a zero of the prefix wins. The prefix's padding (see words.py) is

    3 * level + the state's rest,

and the P-positions are those of padding 0. Each digit leads to a new state and adds a gain to the
level. The exception is a 0 read in a *late* state: it takes 1 from the padding, and leads to the
*plain* state 0, 1 or 2 that has the right rest. From there on the digits are Conway's game run
backwards: a 0 takes 1 from the padding, a 1 does nothing, a 2 adds 1 to the rest modulo 3.

base3_search.py finds the automaton, base3_proof.py proves it right, and base3.csv holds it.
"""

import csv
import io
from dataclasses import dataclass
from functools import cache, reduce
from importlib.resources import files

Summary = tuple[int, int] | None  # State and level
Edge = tuple[int, int] | None  # State and gain

PLAIN = (0, 1, 2)
START: Summary = (3, 0)
COLUMNS = ("state", "word", "late", "rest", "to0", "gain0", "to1", "gain1", "to2", "gain2")


@dataclass
class State:
    word: str  # The first prefix that leads here; empty for the plain states and the start
    late: bool
    rest: int | None  # None for a lone digit and its zeros, which no padding makes a P-position
    edges: list[Edge]  # By digit; a late state has none for 0


def plain_states() -> list[State]:
    return [State("", True, rest, [None, (rest, 0), ((rest + 1) % 3, 0)]) for rest in PLAIN]


@dataclass
class Automaton:
    states: list[State]

    def padding(self, summary: Summary) -> int | None:
        if summary is None:
            return None
        rest = self.states[summary[0]].rest
        return None if rest is None else 3 * summary[1] + rest

    def accepts(self, summary: Summary) -> bool:
        return self.padding(summary) == 0

    def step(self, summary: Summary, digit: int) -> Summary:
        if summary is None:
            return None
        state = self.states[summary[0]]
        if digit == 0 and state.late:
            padding = self.padding(summary)
            return ((padding - 1) % 3, (padding - 1) // 3) if padding else None
        edge = state.edges[digit]
        return None if edge is None else (edge[0], summary[1] + edge[1])

    def read(self, number: str) -> Summary:
        return reduce(self.step, map(int, number), START)

    def is_p(self, number: str) -> bool:
        return self.accepts(self.read(number))

    def to_csv(self) -> str:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(COLUMNS)
        for number, state in enumerate(self.states):
            edges = [cell for edge in state.edges for cell in edge or ("", "")]
            writer.writerow([number, state.word, int(state.late), state.rest, *edges])
        return text.getvalue()

    @classmethod
    def from_csv(cls, text: str) -> "Automaton":
        def state(row: dict[str, str]) -> State:
            edges: list[Edge] = [
                (int(row[f"to{d}"]), int(row[f"gain{d}"])) if row[f"to{d}"] else None
                for d in range(3)
            ]
            rest = int(row["rest"]) if row["rest"] else None
            return State(row["word"], row["late"] == "1", rest, edges)

        return cls([state(row) for row in csv.DictReader(io.StringIO(text))])


@cache
def automaton() -> Automaton:
    """The published automaton."""
    return Automaton.from_csv(files("nimsweep.theory").joinpath("base3.csv").read_text("ascii"))
