"""A table's entries as one flat array of bytes, in one file or in shards.

HDF5 reads a missing shard as fill values without an error, so shards are read through the manifest
and never through the index's virtual dataset.
"""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from nimsweep.errors import FailureError

Bytes = NDArray[np.uint8]

FILL_VALUE = 255
WINDOW = 2**18  # Scattered entries within one aligned window are fetched by one read
CHUNK_CACHE = 2**24


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Reports whatever a damaged or foreign file causes as one error that names it."""
    try:
        yield
    except FailureError:
        raise
    except (OSError, LookupError, OverflowError, RuntimeError, TypeError, ValueError) as error:
        cause = " ".join(str(error).split())
        raise FailureError(f"cannot read {path}: {cause}") from error


def open_file(path: Path) -> Any:
    # Tables never change once they have their name, and locks fail on some network mounts.
    return h5py.File(path, "r", locking=False, rdcc_nbytes=CHUNK_CACHE)


def text(attribute: Any) -> str:
    """An attribute or a manifest entry as text. Bytes that are not UTF-8 become U+FFFD."""
    if not isinstance(attribute, bytes):
        attribute = str(attribute).encode("utf-8", "surrogateescape")
    return attribute.decode("utf-8", "replace")


@dataclass(frozen=True)
class Shard:
    path: Path
    first: int
    size: int
    digest: int


def read_manifest(index: Any, folder: Path, size: int) -> list[Shard]:
    columns = [index["manifest"][name][()].tolist() for name in ("file", "first", "size", "digest")]
    shards = [Shard(folder / text(name), *rest) for name, *rest in zip(*columns, strict=True)]
    if [*(shard.first for shard in shards), size] != [0, *(s.first + s.size for s in shards)]:
        raise ValueError("its manifest does not cover the table")
    for shard in shards:
        if not shard.path.is_file():
            raise FailureError(f"the shard {shard.path} is missing; repeat the sweep to restore it")
    return shards


class Entries:
    def __init__(self, path: Path, file: Any, name: str, size: int) -> None:
        self.path = path
        self.size = size
        self.dataset = file[name]
        if self.dataset.shape != (size,) or self.dataset.dtype != np.uint8:
            raise ValueError(f"/{name} does not match the table's attributes")
        self.shards = read_manifest(file, path.resolve().parent, size) if "manifest" in file else []
        self.current: tuple[Shard, Any] | None = None  # The one shard that is open

    def close(self) -> None:
        if self.current:
            self.current[1].file.close()
        self.current = None

    def shard_entries(self, shard: Shard) -> Any:
        if not self.current or self.current[0] != shard:
            self.close()
            with reading(shard.path):
                file = open_file(shard.path)
                entries = file["entries"]
                found = int(file.attrs["first"]), len(entries), int(text(file.attrs["digest"]), 16)
                if found != (shard.first, shard.size, shard.digest):
                    file.close()
                    raise ValueError("it is not the shard that the manifest lists")
            self.current = shard, entries
        return self.current[1]

    def read(self, first: int, end: int) -> Bytes:
        if not self.shards:
            return checked(self.path, self.dataset, slice(first, end))
        found = np.empty(end - first, np.uint8)
        at = first
        while at < end:
            shard = self.shards[bisect_right(self.shards, at, key=lambda s: s.first) - 1]
            stop = min(end, shard.first + shard.size)
            part = slice(at - shard.first, stop - shard.first)
            found[at - first : stop - first] = checked(shard.path, self.shard_entries(shard), part)
            at = stop
        return found

    def take(self, indices: NDArray[np.int64]) -> Bytes:
        wanted, back = np.unique(indices.ravel(), return_inverse=True)
        runs = np.split(wanted, np.flatnonzero(np.diff(wanted // WINDOW)) + 1)
        parts = [self.read(int(r[0]), int(r[-1]) + 1)[r - r[0]] for r in runs if len(r)]
        return np.concatenate([np.empty(0, np.uint8), *parts])[back].reshape(indices.shape)


def checked(path: Path, dataset: Any, selection: Any) -> Bytes:
    with reading(path):
        entries = np.asarray(dataset[selection])
    if entries.size and entries.max() == FILL_VALUE:
        raise FailureError(f"{path} is incomplete: some entries were never written")
    return entries
