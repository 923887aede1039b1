"""Positions as words of decimal digits: moves, Conway's closed form, and the padding.

The *padding* of a number u is the k for which u followed by k zeros is a P-position of the number
game, or None if there is no such k. So u is a P-position exactly when its padding is 0. If u has
two non-zero digits or more, its padding is None when erasing a zero wins, and otherwise the mex of
the paddings of the numbers with one digit lowered.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import count


def mex(values: Iterable[int | None]) -> int:
    present = set(values)
    return next(value for value in count() if value not in present)


def lowerings(word: str) -> Iterator[str]:
    """The words with one digit lowered. Leading zeros stay."""
    for place, digit in enumerate(word):
        for lower in range(int(digit)):
            yield f"{word[:place]}{lower}{word[place + 1 :]}"


def erasures(word: str) -> Iterator[str]:
    """The words left by erasing a zero and all that follows it."""
    return (word[:place] for place, digit in enumerate(word) if digit == "0")


def options(number: str) -> Iterator[str]:
    """The options of a number, written without leading zeros, in the number game."""
    yield from (word.lstrip("0") or "0" for word in lowerings(number))
    yield from filter(None, erasures(number))


@cache
def prepend(digit: int, value: int) -> int:
    """f(d, x): the value in Conway's game of the digit d followed by a string of value x."""
    # Ascending order finds each smaller argument in the cache, which keeps the recursion shallow.
    reached = [prepend(digit, smaller) for smaller in range(value)]
    reached += [prepend(lower, value) for lower in range(digit)]
    if digit == 0:
        reached.append(0)
    return mex(reached)


def conway_value(word: str) -> int:
    value = 0
    for digit in reversed(word):
        value = prepend(int(digit), value)
    return value


def normal_form(word: str) -> str:
    """A word that has the outcome of this one, whatever is appended to both.

    It applies the two identities: no zero follows the first digit, and the first two digits ascend.
    """
    word = word.lstrip("0")
    word = word[:1] + word[1:].lstrip("0")
    return "".join(sorted(word[:2])) + word[2:]


def erasing_wins(number: str) -> bool:
    return any(padding(left) == 0 for left in erasures(number))


@cache
def padding(number: str) -> int | None:
    """The padding of a positive number, by a search that visits every number below it."""
    if len(number.replace("0", "")) < 2 or erasing_wins(number):
        return None
    return mex(padding(word.lstrip("0")) for word in lowerings(number))
