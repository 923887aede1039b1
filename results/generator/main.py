"""Runs the configs, records each run in results/runs/, and rewrites what depends on the records."""

import argparse
import os
import sys
from pathlib import Path

from nimsweep.cli import write

from generator import paper, runs
from generator.studies import CheckError


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="RUN", help=f"of {', '.join(runs.names())}")
    parser.add_argument("--no-runs", action="store_true", help="use the records as they are")
    parser.add_argument(
        "--program",
        type=Path,
        default=os.environ.get("NIMSWEEP", runs.ROOT / "build" / "nimsweep"),
        help="the engine (default: $NIMSWEEP or build/nimsweep)",
    )
    args = parser.parse_args()
    if unknown := sorted(set(args.names) - set(runs.names())):
        parser.error(f"there is no configs/results/{unknown[0]}.ini")
    if not args.no_runs and not args.program.is_file():
        parser.error(f"there is no {args.program}; ./run builds it")

    failed = []
    for name in [] if args.no_runs else args.names or runs.names():
        print(f"Running {name}", file=sys.stderr)
        try:
            files = runs.run(args.program.resolve(), name)
        except CheckError as error:  # The other runs are still worth having
            print(f"{name}: {error}; its old record stays", file=sys.stderr)
            failed.append(name)
        else:
            write({runs.RESULTS / path: data for path, data in files.items()})
    records = runs.records()
    files = paper.texts(records) | paper.pictures(records)
    write({runs.RESULTS / path: data for path, data in files.items()})
    print(f"Wrote {runs.RESULTS / 'README.md'}", *(f"Failed: {name}" for name in failed), sep="\n")
    return 1 if failed else 0
