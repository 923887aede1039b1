"""results/ is what the configs, the engine and the generator give today."""

import copy

import pytest
from generator import agreement, paper, runs
from generator.studies import CheckError
from nimsweep.theory import base3, base3_search

CHEAP = 3_000_000  # Positions that are solved again, for each run
RECORDS = runs.records()


def test_the_published_text_follows_from_the_records():
    for path, content in paper.texts(RECORDS).items():
        assert (runs.RESULTS / path).read_bytes() == content, f"{path}: run results/regenerate.py"


def test_the_folder_is_small():
    assert sum(path.stat().st_size for path in runs.RESULTS.rglob("*")) < 5_000_000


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


def test_a_run_regenerates_its_files(nimsweep):
    files = runs.run(nimsweep.path, "table-nim")
    assert RECORDS["table-nim"].answer["digest"].encode() in files["runs/table-nim.json"]
    assert all((runs.RESULTS / path).exists() for path in files)


@pytest.mark.parametrize(("name", "options"), [("values", ()), ("p-positions", ("--where", "P"))])
def test_the_b_files_are_what_the_engine_exports(nimsweep, table, name, options):
    def terms(text):
        return [line for line in text.splitlines() if not line.startswith("#")]

    published = terms((runs.RESULTS / f"bfiles/number-game-{name}.txt").read_text())
    words = "export", table("sweep", "--digits", 6), "--format", "bfile", "--limit", len(published)
    assert terms(nimsweep(*words, *options).stdout) == published


def test_the_search_finds_the_published_automaton():
    assert base3_search.find() == base3.automaton()
