"""One run: a config goes to the engine, and a record of the answer and its origin comes back."""

import json
import os
import platform
import re
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nimsweep import Census, Rules, open_table

from generator.studies import STUDIES, require

RESULTS = Path(__file__).resolve().parent.parent
ROOT = RESULTS.parent
CONFIGS = Path("configs/results")


@dataclass(frozen=True)
class Record:
    config: str
    settings: dict[str, str]
    command: str
    commit: str
    machine: str
    seconds: float
    answer: dict[str, Any]  # What the engine printed
    study: dict[str, Any]  # What was found in the table, for the runs that write one

    @property
    def census(self) -> Census:
        return Census.from_json(self.answer)

    @property
    def rules(self) -> Rules:
        return Rules(*(self.answer[key] for key in ("base", "leading_zeros", "last_digit")))

    @property
    def digits(self) -> int:
        return len(self.answer["lengths"])


def names() -> list[str]:
    """In natural order: base-9 comes before base-10."""
    found = [path.stem for path in (ROOT / CONFIGS).glob("*.ini")]
    return sorted(found, key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(3), name))


def settings(name: str) -> dict[str, str]:
    text = (ROOT / CONFIGS / f"{name}.ini").read_text("utf-8-sig")
    return dict(re.findall(r"^\s*([\w-]+)\s*=\s*([^#\s]+)", text, re.MULTILINE))


def records() -> dict[str, Record]:
    paths = {name: RESULTS / "runs" / f"{name}.json" for name in names()}
    return {name: Record(**json.loads(path.read_bytes())) for name, path in paths.items()}


def describe_machine() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text() if info.exists() else "")
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    cpu = model[1] if model else platform.machine()
    return f"{cpu}, {os.cpu_count()} cores, {memory:.0f} GiB, {platform.system()}"


def engine(program: Path, words: list[str]) -> str:
    done = subprocess.run([program, *words], cwd=ROOT, stdout=subprocess.PIPE, check=False)
    require(done.returncode == 0, f"nimsweep {' '.join(words)} exited with {done.returncode}")
    return done.stdout.decode()


def readable(value: Any, indent: str = "") -> str:
    """JSON with a line for each small object or list, so that a change makes a short diff."""
    inner = indent + "  "
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    if not any(isinstance(item, dict) for item in items):
        return json.dumps(value)
    if isinstance(value, dict):
        lines = [f"{inner}{json.dumps(key)}: {readable(v, inner)}" for key, v in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    return "[\n" + ",\n".join(inner + readable(item, inner) for item in value) + f"\n{indent}]"


def run(program: Path, name: str) -> dict[str, bytes]:
    """The files that the run produces, by their path in results/."""
    config, chosen = (CONFIGS / f"{name}.ini").as_posix(), settings(name)
    words = ["nim" if "heaps" in chosen else "sweep", "--config", config, "--json"]
    study: dict[str, Any] = {}
    files: dict[str, bytes] = {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.h5")
        started = time.monotonic()
        answer = json.loads(engine(program, words + ["-o", str(path)] * (name in STUDIES)))
        seconds = round(time.monotonic() - started, 2)
        if name in STUDIES:
            with open_table(path) as table:
                study, files = STUDIES[name](table)
                answer["digest"] = table.provenance["digest"]
            words += ["-o", path.name]
    answer.pop("output", None)
    commit = engine(program, ["--version"]).split()[-1].rstrip(")")
    command = " ".join(["nimsweep", *words])
    record = Record(config, chosen, command, commit, describe_machine(), seconds, answer, study)
    return files | {f"runs/{name}.json": f"{readable(vars(record))}\n".encode()}
