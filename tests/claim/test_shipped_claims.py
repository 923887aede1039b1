"""The commands in the pages on claims, and in the shipped claims files, do what they show."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.mark.parametrize("page", ["conjectures.md", "claims.md", "export.md"])
def test_console_sessions(nimsweep, tmp_path, page):
    """A command that is shown with output must print exactly that."""
    (tmp_path / "configs").symlink_to(ROOT / "configs")
    blocks = re.findall(r"```console\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    steps = re.split(r"^\$ ", "".join(blocks).replace("\\\n    ", ""), flags=re.MULTILINE)[1:]
    assert steps
    for step in steps:
        command, _, shown = step.partition("\n")
        program, *words = shlex.split(command)
        assert program == "nimsweep"
        code = 2 if shown.startswith("nimsweep:") else int("fails first" in shown)
        done = nimsweep(*words, code=code)
        if shown:
            assert done.stdout + done.stderr == shown, command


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
