"""Lets `python -m nimsweep` stand for `nimsweep-analyze`."""

from nimsweep.cli import main

raise SystemExit(main())
