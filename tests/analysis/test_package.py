"""The package works away from the checkout, installed from a wheel or from a git URL."""

import importlib.util
import os
import re
import shutil
import subprocess
import sys

import pytest
from nimsweep import __version__

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("pip"), reason="needs pip")

# The libraries are already installed, so nothing is downloaded.
OFFLINE = ("--no-index", "--no-deps", "--no-build-isolation")
PIP = (sys.executable, "-m", "pip")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_wheel_from_a_git_url_makes_the_report(root, table, tmp_path):
    repository, site = tmp_path / "repository", tmp_path / "site"
    leftovers = shutil.ignore_patterns("__pycache__", ".*", "build", "dist", "*.egg-info")
    shutil.copytree(root / "analysis", repository / "analysis", ignore=leftovers)
    git = ("git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for words in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Test"]):
        run(*git, *words)
    run(*PIP, "wheel", *OFFLINE, f"git+{repository.as_uri()}#subdirectory=analysis", cwd=tmp_path)
    run(*PIP, "install", *OFFLINE, "--target", site, *tmp_path.glob("*.whl"))
    shutil.rmtree(repository)

    away = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(site)}}
    program = site / "bin" / "nimsweep-analyze"
    run(program, "report", table("sweep", "--digits", 6, "--outcomes"), "-o", "report", **away)
    assert "a0w has the same outcome" in (tmp_path / "report/index.html").read_text("utf-8")
    assert (site / "nimsweep/theory/base3.csv").exists()
    assert (site / "nimsweep/py.typed").exists()


def test_the_version_is_the_engines(nimsweep):
    assert re.search(r"\d+\.\d+\.\d+", nimsweep("--version").stdout)[0] == __version__


def test_the_manuals_python_gives_the_values_that_it_shows(root, table, monkeypatch, tmp_path):
    (tmp_path / "t.h5").symlink_to(table("sweep", "--digits", 7))
    monkeypatch.chdir(tmp_path)
    manual = (root / "docs/analysis.md").read_text("utf-8")
    code = "\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL))
    shown = r"^( *)(\S.*?) +# (\d+|True|\[.*\])(;.*)?$"
    code, count = re.subn(shown, r"\1assert \2 == \3", code, flags=re.MULTILINE)
    assert count == 8
    exec(code, {})
