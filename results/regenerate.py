"""Regenerates results/ from the configs in configs/results/. See --help."""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "analysis"))
    from generator.main import main

    sys.exit(main())
