"""The shipped claims hold, on the tables that their files name."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.mark.parametrize("path", sorted(ROOT.glob("configs/*.claims")), ids=lambda path: path.name)
def test_shipped_claims_hold(nimsweep, tmp_path, path):
    (tmp_path / "configs").symlink_to(ROOT / "configs")
    *sweeps, check = map(shlex.split, re.findall(r"#   nimsweep (.*)", path.read_text()))
    for sweep in sweeps:
        nimsweep(*sweep)
    assert f"configs/{path.name}" in check
    for claim in nimsweep.json(*check)["claims"]:
        assert (claim["holds"], claim["skipped"]) == (True, 0), claim["name"]
        assert claim["premise_met"] != 0, claim["name"]
