"""Opens any table that nimsweep writes, and reads the parts that are asked for."""

import math
import operator
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nimsweep.census import Census
from nimsweep.errors import RefusalError
from nimsweep.rules import Rules
from nimsweep.storage import Bytes, Entries, checked, open_file, reading, text

# What is read of a position: its Grundy value, or whether it is a P-position.
Kind = Literal["values", "outcomes"]
KINDS: tuple[Kind, ...] = ("values", "outcomes")
Self = TypeVar("Self", bound="Table")

CHUNK = 2**24  # Positions that a pass over a table holds at once
PROVENANCE = ("digest", "version", "commit", "command")


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


class Table:
    def __init__(self, path: Path, file: Any) -> None:
        self.path = path
        self.file = file
        self.census = Census.from_group(file["census"])
        if not self.census.adds_up(has_values="grundy" in file):
            raise ValueError("its census does not add up")
        self.provenance = {name: text(file.attrs[name]) for name in PROVENANCE}

    def close(self) -> None:
        self.file.close()

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class DigitTable(Table):
    """Values or outcomes of a digit game. A position is an integer or a string of digits."""

    def __init__(self, path: Path, file: Any) -> None:
        super().__init__(path, file)
        choices = (text(file.attrs[name]) for name in ("leading_zeros", "last_digit"))
        self.rules = Rules(int(file.attrs["base"]), *choices)
        self.digits = int(file.attrs["digits"])
        self.has_values = "grundy" in file
        sizes = [len(self.rules.span(length)) for length in self.census.lengths]
        if not sizes or (self.digits, self.census.positions) != (len(sizes), sizes):
            raise ValueError("its census does not match its attributes")
        self.size = sum(self.census.positions)
        if self.has_values:
            self.entries = Entries(path, file, "grundy", self.size)
        else:
            self.entries = Entries(path, file, "p_digit", self.size // self.rules.base)

    def __str__(self) -> str:
        return f"{self.kinds[0]} of {self.rules}, up to {counted(self.digits, 'digit')}"

    def close(self) -> None:
        self.entries.close()
        super().close()

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return KINDS if self.has_values else KINDS[1:]

    def __getitem__(self, position: int | str) -> int:
        """The Grundy value."""
        index = self.rules.index(position)
        return int(self.read("values", range(index, index + 1))[0])

    def is_p(self, position: int | str) -> bool:
        index = self.rules.index(position)
        return bool(self.read("outcomes", range(index, index + 1))[0])

    def values(self, length: int, prefix: str = "") -> Bytes:
        """The values of the positions of one length that start with `prefix`, in table order."""
        return self.read("values", self.rules.span(length, prefix))

    def outcomes(self, length: int, prefix: str = "") -> NDArray[np.bool_]:
        """The same slice, true at the P-positions."""
        return self.read("outcomes", self.rules.span(length, prefix))

    def chunks(self, kind: Kind, span: range, size: int = CHUNK) -> Iterator[NDArray[Any]]:
        """A run of indices, such as `rules.span(length)`, in pieces of `size` positions."""
        for first in span[::size]:
            yield self.read(kind, range(first, min(first + size, span.stop)))

    def read(self, kind: Kind, span: range) -> NDArray[Any]:
        self.require(kind, span.start, span.stop)
        if self.has_values:
            values = self.entries.read(span.start, span.stop)
            return values if kind == "values" else values == 0
        base = self.rules.base
        rows = self.entries.read(span.start // base, -(-span.stop // base))
        is_p = np.eye(base + 1, base, dtype=bool).take(rows, axis=0, mode="clip").ravel()
        return is_p[span.start % base :][: len(span)]

    def take(self, kind: Kind, indices: ArrayLike) -> NDArray[Any]:
        """The entries at scattered indices, in an array of the same shape."""
        at = np.asarray(indices, np.int64)
        self.require(kind, int(at.min(initial=0)), int(at.max(initial=0)) + 1)
        if self.has_values:
            values = self.entries.take(at)
            return values if kind == "values" else values == 0
        return self.entries.take(at // self.rules.base) == at % self.rules.base

    def require(self, kind: Kind, first: int, end: int) -> None:
        if kind not in self.kinds:
            raise RefusalError(f"{self.path} has no {kind}; it holds {self}")
        if first < 0 or end > self.size:
            raise RefusalError(f"{self.path} holds only {self}")


class NimTable(Table):
    """Values of Nim, indexed like an array with one axis a heap: `table[5, 9, :]`."""

    def __init__(self, path: Path, file: Any) -> None:
        super().__init__(path, file)
        self.heaps = int(file.attrs["heaps"])
        self.max_heap = int(file.attrs["max_heap"])
        self.play = text(file.attrs["play"])
        self.dataset = file["grundy"]
        shape = self.dataset.shape
        if (
            self.play not in ("misere", "normal")
            or (len(shape), set(shape)) != (self.heaps, {self.max_heap + 1})
            or self.census.positions != [math.prod(shape)]
        ):
            raise ValueError("its attributes do not match its content")

    def __str__(self) -> str:
        play = "misère" if self.play == "misere" else "normal"
        return f"values of {play} Nim, {counted(self.heaps, 'heap')} of at most {self.max_heap}"

    def __getitem__(self, heaps: Any) -> Any:
        """The value of a position, or an array if some heaps are slices."""
        heaps = tuple(heaps) if isinstance(heaps, tuple | list) else (heaps,)
        sizes = [operator.index(heap) for heap in heaps if not isinstance(heap, slice)]
        if len(heaps) != self.heaps or not all(0 <= size <= self.max_heap for size in sizes):
            raise RefusalError(f"{self.path} holds only {self}")
        values = checked(self.path, self.dataset, heaps)
        return values if values.ndim else int(values)

    def is_p(self, heaps: Any) -> Any:
        return self[heaps] == 0


def open_table(path: str | os.PathLike[str]) -> DigitTable | NimTable:
    """Raises RefusalError if there is no such file, and FailureError if it is no whole table."""
    path = Path(path)
    if not path.is_file():
        raise RefusalError(f"there is no file {path}; `nimsweep sweep -o` writes a table")
    with reading(path):
        file = open_file(path)
        try:
            if "entries" in file:
                raise ValueError("it is one shard; open the index beside its folder")
            if file.attrs.get("format_version") != 1:
                raise ValueError("it is not a nimsweep table of format version 1")
            if text(file.attrs["game"]) == "nim":
                return NimTable(path, file)
            return DigitTable(path, file)
        except BaseException:
            file.close()
            raise
