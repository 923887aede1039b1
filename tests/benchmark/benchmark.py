"""Times whole runs of nimsweep beside the plain solver, and prints them with their targets.

Each round runs the baseline, a warm-up and then the job, so that both see the machine in the same
state. The figures are medians over the rounds. Run it with nothing else running.
"""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

BUILD = Path(__file__).resolve().parents[2] / "build"
GIB = 2**30
MPIRUN = (
    "mpirun --allow-run-as-root --oversubscribe --bind-to none --mca pml ob1 --mca btl self,vader"
    " --mca oob_tcp_if_include lo -n"
)


@dataclass
class Run:
    seconds: float
    peak: int  # Bytes, of the largest process
    answer: dict


@dataclass
class Row:
    name: str
    measured: str
    target: str
    met: bool


class Bench:
    def __init__(self, folder: Path, rounds: int) -> None:
        self.folder = folder
        self.rounds = rounds
        self.baselines: list[float] = []

    def run(self, command: str, *extra: str, ranks: int = 0, code: int = 0) -> Run:
        launcher = [*MPIRUN.split(), str(ranks)] if ranks else []
        words = [*launcher, str(BUILD / "nimsweep"), *command.split(), *extra, "--json", "--quiet"]
        began = time.perf_counter()
        with subprocess.Popen(words, stdout=subprocess.PIPE, cwd=self.folder) as process:
            assert process.stdout is not None
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        if os.waitstatus_to_exitcode(status) != code:
            raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), words)
        return Run(seconds, usage.ru_maxrss * 1024, json.loads(output))

    def warm(self, command: str, *extra: str, **options: int) -> Run:
        """Virtual machines are slow to hand out memory that they have not used just before."""
        self.run(command, *extra, **options)
        return self.run(command, *extra, **options)

    def rate(
        self, name: str, target: int, command: str, *extra: str, positions: int = 0, code: int = 0
    ) -> Row:
        ratios, rates = [], []
        for _ in range(self.rounds):
            baseline = subprocess.check_output([BUILD / "nimsweep_baseline"])
            self.baselines.append(float(baseline.split()[0]))
            run = self.warm(command, *extra, code=code)
            rates.append((positions or run.answer["positions"]) / run.seconds)
            ratios.append(rates[-1] / self.baselines[-1])
        measured = f"{median(ratios):.1f}x, {median(rates) / 1e6:,.0f} million/s"
        return Row(name, measured, f"{target}x", median(ratios) >= target)

    def speed_up(
        self, name: str, target: float, slow: Callable[[], Run], fast: Callable[[], Run]
    ) -> Row:
        pairs = [(slow(), fast()) for _ in range(self.rounds)]
        require_one_digest(*(run for pair in pairs for run in pair))
        ratio = median(before.seconds / after.seconds for before, after in pairs)
        return Row(name, f"{ratio:.2f}x", f"{target}x", ratio >= target)


def require_one_digest(*runs: Run) -> None:
    if len({run.answer["digest"] for run in runs}) != 1:
        raise SystemExit("runs of one job gave different digests")


def memory_row(name: str, run: Run, limit: float) -> Row:
    measured = f"{run.peak / GIB:.2f} GiB, {run.seconds:.1f} s"
    return Row(name, measured, f"{limit / GIB:.2f} GiB", run.peak <= limit)


def kernels(bench: Bench) -> Iterator[Row]:
    for kernel, target in (("avx512", 40), ("avx2", 20), ("portable", 6)):
        job = f"sweep --threads 1 --kernel {kernel} --digits"
        probe = subprocess.run(
            [BUILD / "nimsweep", *job.split(), "1"], capture_output=True, check=False
        )
        if probe.returncode == 0:
            yield bench.rate(f"9 digits, one thread, {kernel}", target, f"{job} 9")
    yield bench.rate(
        "Outcomes, 10 digits, one thread", 400, "sweep --digits 10 --outcomes --threads 1"
    )


def bases(bench: Bench) -> Iterator[Row]:
    for base, digits in ((2, 30), (3, 19), (4, 15), (16, 7)):
        job = f"sweep --base {base} --digits {digits} --threads 1"
        yield bench.rate(f"Base {base}, {digits} digits, one thread", 12, job)


def threads(bench: Bench) -> Iterator[Row]:
    yield bench.speed_up(
        "9 digits, two threads against one",
        1.6,
        lambda: bench.warm("sweep --digits 9 --threads 1"),
        lambda: bench.warm("sweep --digits 9 --threads 2"),
    )
    yield bench.rate("10 digits, two threads", 60, "sweep --digits 10 --threads 2")
    busy = bench.run("sweep --digits 10 --threads 128 --dry-run").answer["efficiency"]
    yield Row("10 digits, 128 threads busy, simulated", f"{busy:.1%}", "85%", busy >= 0.85)


def writing(bench: Bench) -> Iterator[Row]:
    job = "sweep --digits 9 --threads 1"
    table = bench.folder / "deflated.h5"
    ratios = []
    for _ in range(bench.rounds):
        table.unlink(missing_ok=True)
        computing = bench.warm(job).seconds
        written = bench.run(f"{job} -o {table.name}").seconds
        export = [BUILD / "nimsweep", "export", table, "--format", "raw", "--threads=1", "-q"]
        with subprocess.Popen(export, stdout=subprocess.PIPE) as raw:
            deflating = subprocess.check_output([BUILD / "nimsweep_deflate_time"], stdin=raw.stdout)
        ratios.append(written / (computing + float(deflating)))
    ratio, share = median(ratios), table.stat().st_size / 1e9
    yield Row("9 digits with -o, over computing plus ISA-L", f"{ratio:.2f}", "1.00", ratio <= 1)
    yield Row("Its file, over the raw size", f"{share:.1%}", "60%", share <= 0.6)
    table.unlink()


def queries(bench: Bench) -> Iterator[Row]:
    # The box under the position, and those under its prefixes.
    box = 148_296_612
    yield bench.rate("value 314159265358", 5, "value 314159265358 --threads 1", positions=box)
    bench.run("sweep --digits 9 --compression none -o raw.h5")
    claim = "min == max and len % 2 == 0 -> P"
    job = "check raw.h5 --threads 1"
    yield bench.rate("check, 9 digits, one thread", 10, job, claim, positions=10**9, code=1)
    (bench.folder / "raw.h5").unlink()


def nim(bench: Bench) -> Iterator[Row]:
    job = "nim --heaps 8 --max-heap 63 --outcomes --threads 2"
    yield bench.rate("Nim outcomes, 8 heaps of 63, two threads", 30, job)
    yield memory_row("Its memory", bench.run(job), 4 * GIB)


def memory(bench: Bench) -> Iterator[Row]:
    job = "sweep --digits 10 --threads 2"
    whole, limited = bench.run(job), bench.run(f"{job} --memory 2G -o limited.h5")
    shutil.rmtree(bench.folder / "limited.h5.shards")
    require_one_digest(whole, limited)
    yield memory_row("10 digits", whole, 1.1e10 + 300e6)
    yield memory_row("10 digits with --memory 2G", limited, 2 * GIB)
    yield memory_row(
        "Outcomes, 11 digits", bench.run("sweep --digits 11 --outcomes --threads 2"), 2.2 * GIB
    )


def cluster(bench: Bench) -> Iterator[Row]:
    job = "sweep --digits 10 --threads 1"
    one, four = bench.run(job), bench.run(job, ranks=4)
    require_one_digest(one, four)
    share = four.peak / one.peak
    yield Row("10 digits, memory of each of 4 ranks", f"{share:.1%} of one", "40%", share <= 0.4)
    yield bench.speed_up(
        "10 digits, two ranks against one",
        1.5,
        lambda: bench.warm(job),
        lambda: bench.warm(job, ranks=2),
    )


def largest(bench: Bench) -> Iterator[Row]:
    run = bench.run("sweep --digits 12 --outcomes --threads 2")
    yield memory_row("Outcomes, 12 digits", run, 21 * GIB)


GROUPS = {
    group.__name__: group
    for group in (kernels, bases, threads, writing, queries, nim, memory, cluster, largest)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"of {', '.join(GROUPS)} (default: all)")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    if arguments.rounds < 1 or not GROUPS.keys() >= set(arguments.groups):
        parser.error(f"give at least one round, and groups of {', '.join(GROUPS)}")
    print("| Run | Measured | Target | Met |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        bench = Bench(Path(folder), arguments.rounds)
        for name in arguments.groups or GROUPS:
            try:
                for row in GROUPS[name](bench):
                    met = "yes" if row.met else "no"
                    print(f"| {row.name} | {row.measured} | {row.target} | {met} |", flush=True)
            except (subprocess.CalledProcessError, FileNotFoundError) as error:
                print(f"| The rest of '{name}' | not run: {error} | | |", flush=True)
    if bench.baselines:
        low, high = min(bench.baselines) / 1e6, max(bench.baselines) / 1e6
        print(f"\nThe baseline ran at {low:.1f} to {high:.1f} million positions/s.")


if __name__ == "__main__":
    main()
