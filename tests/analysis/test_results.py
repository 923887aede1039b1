"""results/ is what the configs, the engine and the generator give today."""

import copy
import re
import shutil

import pytest
from generator import agreement, paper, runs
from generator.main import main
from generator.studies import CheckError
from nimsweep.theory import base3, base3_search

CHEAP = 20_000_000  # Positions that are solved again, for each run
RECORDS = runs.records()


def test_the_published_text_follows_from_the_records():
    for path, content in paper.texts(RECORDS).items():
        assert (runs.RESULTS / path).read_bytes() == content, f"{path}: run results/regenerate.py"


def test_the_folder_is_small():
    assert sum(path.stat().st_size for path in runs.RESULTS.rglob("*")) < 5_000_000


def test_no_record_holds_a_path_of_its_machine():
    for path in runs.RESULTS.glob("runs/*.json"):
        assert not re.search(r'[" =]/', path.read_text()), path


def test_only_the_proved_recurrences_are_marked_so():
    records = copy.deepcopy(RECORDS)
    lengths = records["base-2"].answer["lengths"]
    for length in range(len(lengths) + 1, 34):  # The largest value is a finding from 28 digits
        count = lengths[-1]["p_positions"] + lengths[-2]["p_positions"]
        lengths.append({"positions": 1, "p_positions": count, "histogram": [count] * (length + 1)})
    proved = [row for row in paper.recurrences_table(records).rows if row[-1] != "conjectured"]
    assert [(row[0], row[1].split(" of length")[0], row[-1]) for row in proved] == [
        ("base-2", "The number of P-positions", "proved: Theorem 9"),
        ("base-2", "The largest value", "proved: Theorem 10"),
    ]


@pytest.mark.parametrize("name", RECORDS)
def test_each_record_matches_its_config_and_the_engine(nimsweep, root, name):
    record = RECORDS[name]
    assert record.settings == runs.settings(name), f"run results/regenerate.py {name}"
    config = ("--config", root / record.config)
    if "lengths" in record.answer:
        digits = sum(count <= CHEAP for count in record.census.positions)
        answer = nimsweep.json("sweep", *config, "--digits", digits)
        assert answer["lengths"] == record.answer["lengths"][:digits]
        assert (answer["digest"] == record.answer["digest"]) == (digits == record.digits)
    else:
        answer = nimsweep.json("nim", *config, "--max-heap", 3)
        ours, theirs = (a["census"]["by_largest_heap"]["ordered"] for a in (answer, record.answer))
        assert ours == theirs[:4]


@pytest.mark.parametrize("name", ["number-game-outcomes", "base-2", "base-3", "keep-wins"])
def test_a_wrong_record_stops_the_page(name):
    records = copy.deepcopy(RECORDS)
    length = records[name].answer["lengths"][4]
    length["p_positions"] += 1
    length.get("histogram", [0])[0] += 1
    with pytest.raises(CheckError, match=name):
        agreement.check(records)


@pytest.fixture
def regenerate(nimsweep, tmp_path, monkeypatch):
    """The command, on a copy of the records and without the census plots."""
    shutil.copytree(runs.RESULTS / "runs", tmp_path / "runs")
    monkeypatch.setattr(runs, "RESULTS", tmp_path)
    monkeypatch.setattr(paper, "pictures", lambda _: {})
    return lambda *words: main([*words, "--program", str(nimsweep.path)])


def test_resuming_makes_only_what_is_missing(regenerate, tmp_path, capsys):
    (tmp_path / "runs/table-nim.json").unlink()
    assert regenerate("--no-runs") == 1
    assert "no record of table-nim" in capsys.readouterr().err
    for expected in (1, 0):
        assert regenerate("table-nim", "--resume") == 0
        assert capsys.readouterr().err.count("Running table-nim") == expected
    assert runs.stored("table-nim").answer["digest"] == RECORDS["table-nim"].answer["digest"]
    assert (tmp_path / "figures/nim-slices.pdf").exists()


def test_a_shortened_run_says_so_and_does_not_count_as_done(regenerate, tmp_path):
    assert regenerate("keep-wins", "nim-misere", "--at-most", "2e6") == 0
    assert runs.stored("keep-wins").answer["positions"] == 1_111_110
    assert runs.stored("nim-misere").answer["positions"] == 1_947_792
    assert "keep-wins.ini), shortened by `--digits 6`" in (tmp_path / "README.md").read_text(
        "utf-8"
    )
    assert runs.is_done("keep-wins", 2_000_000)
    assert not runs.is_done("keep-wins", None)


def test_a_failed_run_keeps_its_record_and_the_others_go_on(regenerate, monkeypatch, capsys):
    shorten = runs.shortening
    monkeypatch.setattr(
        runs, "shortening", lambda s, most: ["--digits", "0"] if "base" in s else shorten(s, most)
    )
    assert regenerate("base-5", "drop-wins", "--at-most", "1e6") == 1
    assert "left as they were: base-5" in capsys.readouterr().err
    assert runs.stored("base-5") == RECORDS["base-5"]
    assert runs.stored("drop-wins").digits == 6


@pytest.mark.parametrize(("name", "options"), [("values", ()), ("p-positions", ("--where", "P"))])
def test_the_b_files_are_what_the_engine_exports(nimsweep, table, name, options):
    def terms(text):
        return [line for line in text.splitlines() if not line.startswith("#")]

    published = terms((runs.RESULTS / f"bfiles/number-game-{name}.txt").read_text())
    words = "export", table("sweep", "--digits", 6), "--format", "bfile", "--limit", len(published)
    assert terms(nimsweep(*words, *options).stdout) == published


def test_the_search_finds_the_published_automaton():
    assert base3_search.find() == base3.automaton()
