"""Finds the base-3 automaton from the prefix classes. It guesses; base3_proof.py proves.

Short prefixes, in normal form, get an early state each. For the others the guess is that the next
0 leads to a plain state, so that only the digits 1 and 2 need edges. The *profile* of such a prefix
u lists the padding of uv for every tail v of up to DEPTH ones and twos, in preorder. Prefixes whose
profiles differ by a constant multiple of 3 share a state.

A profile follows from the mex rule and the profiles of u's lowerings. Those come earlier in the
order by length and then by number, so in a breadth-first search the automaton built so far already
knows them. This reaches prefixes of 30 digits with no table. The search ends when no new profile
appears.
"""

from collections.abc import Iterable
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from nimsweep.theory.base3 import Automaton, Edge, State, plain_states
from nimsweep.theory.words import erasing_wins, lowerings, normal_form, padding

LATE = 7  # The length from which prefixes are late
DEPTH = 10
NONE = 50  # Stands in a profile for no padding, and exceeds every real one

Profile = NDArray[np.int64]

# By padding: its bit; and by padding and t: the bit of the padding after a 0 and t twos.
BIT = np.array([1 << p for p in range(NONE)] + [0])
AFTER_ZERO = np.array(
    [
        [1 << ((p - 1) // 3 * 3 + (p - 1 + t) % 3) if 0 < p < NONE else 0 for t in range(3)]
        for p in range(NONE + 1)
    ]
)


def tails(depth: int) -> list[str]:
    return sorted("".join(tail) for n in range(depth + 1) for tail in product("12", repeat=n))


@cache
def layers(depth: int) -> list[tuple[NDArray[np.int64], ...]]:
    """For each digit sum: its tails and, by place, what lowering that digit of each leads to.

    That is the tail before the place, the twos after it modulo 3, and the tail with a 1 for a 2.
    The index -1 stands for no such move.
    """
    index = {tail: at for at, tail in enumerate(tails(depth))}
    moves = np.full((len(index), depth + 1, 3), -1)
    for tail, at in index.items():
        for place, digit in enumerate(tail):
            before, after = tail[:place], tail[place + 1 :]
            lowered = index[f"{before}1{after}"] if digit == "2" else -1
            moves[at, place] = index[before], after.count("2") % 3, lowered
    sums = np.array([sum(map(int, tail)) for tail in index])
    groups = [np.flatnonzero(sums == total) for total in range(2 * depth + 1)]
    return [(group, *np.moveaxis(moves[group], 2, 0)) for group in groups]


def solve(lowered: Iterable[Profile], depth: int) -> Profile:
    """The profile of a late prefix, from those of its lowerings."""
    reached = np.bitwise_or.reduce(BIT[np.array(list(lowered))])
    found = np.full(len(reached) + 1, NONE)
    for group, before, twos, with_one in layers(depth):
        inside = AFTER_ZERO[found[before], twos] | BIT[found[with_one]]
        mask = reached[group] | np.bitwise_or.reduce(inside, axis=1)
        found[group] = np.log2(~mask & (mask + 1))
    return found[:-1]


@cache
def short_profile(word: str, depth: int) -> Profile:
    """The profile of a word in normal form of at most LATE digits."""
    if erasing_wins(word):
        return np.full(2 ** (depth + 1) - 1, NONE)
    if len(word) == LATE:
        return solve((short_profile(normal_form(w), depth) for w in lowerings(word)), depth)
    own = padding(word)
    longer = [short_profile(normal_form(word + digit), depth - 1) for digit in "12" if depth]
    return np.concatenate([[NONE if own is None else own], *longer])


class Search:
    def __init__(self) -> None:
        self.machine = Automaton(plain_states())
        twos = np.array([tail.count("2") for tail in tails(DEPTH)])
        self.profiles = {rest: (twos + rest) % 3 for rest in range(3)}
        self.by_profile = {profile.tobytes(): state for state, profile in self.profiles.items()}
        self.by_word: dict[str, int] = {}

    def add(self, word: str, late: bool, rest: int | None) -> int:
        self.machine.states.append(State(word, late, rest, [None, None, None]))
        return len(self.machine.states) - 1

    def known_profile(self, word: str) -> Profile:
        if len(word) <= LATE:
            return short_profile(word, DEPTH)
        summary = self.machine.read(word)
        if summary is None:
            return np.full_like(self.profiles[0], NONE)
        return self.profiles[summary[0]] + 3 * summary[1]

    def classify(self, word: str) -> Edge:
        """The state and level of a word in normal form. A new class gets a new state."""
        if len(word) <= LATE and erasing_wins(word):
            return None
        if len(word) < LATE:
            if word not in self.by_word:
                self.by_word[word] = self.add(word, False, padding(word) if word else 0)
            return self.by_word[word], 0
        profile = solve((self.known_profile(normal_form(w)) for w in lowerings(word)), DEPTH)
        level = int(profile.min()) // 3
        profile = profile - 3 * level
        if profile.tobytes() not in self.by_profile:
            state = self.add(word, True, int(profile[0]))
            self.by_profile[profile.tobytes()] = state
            self.profiles[state] = profile
        return self.by_profile[profile.tobytes()], level

    def run(self) -> Automaton:
        self.classify("")
        for state in self.machine.states:  # The list grows, and so is the search's queue
            if state.late and not state.word:
                continue
            _, level = self.machine.read(state.word) or (0, 0)
            for digit in range(state.late, 3):
                found = self.classify(normal_form(f"{state.word}{digit}"))
                state.edges[digit] = None if found is None else (found[0], found[1] - level)
        return self.machine


def find() -> Automaton:
    return Search().run()
