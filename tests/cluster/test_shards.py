"""A finished sharded table: reading it, moving it, and mending it."""

import random
import shutil

import h5py
import numpy as np
import pytest

GAME = ("--digits", 7)
SWEEP = ("sweep", *GAME, "--shards")
AGAIN = (*SWEEP, "-o", "table.h5")
READERS = [
    ("info", "table.h5"),
    ("verify", "table.h5"),
    ("value", "9999999", "--table", "table.h5"),
    ("play", "9999999", "--table", "table.h5"),
    ("check", "table.h5", "g >= 0"),
    ("export", "table.h5", "--format", "csv", "--where", "n == 9999999 and g >= 0"),
]


def shards_of(index):
    with h5py.File(index) as file:
        return [index.parent / name.decode() for name in file["manifest/file"]]


@pytest.fixture
def shards(table, tmp_path):
    """The shards of table.h5, which has been copied here from where it was written."""
    shutil.copytree(table(*SWEEP).parent, tmp_path, dirs_exist_ok=True)
    return shards_of(tmp_path / "table.h5")


def flip_an_entry(shard):
    with h5py.File(shard) as file:
        chunk = file["entries"].id.get_chunk_info_by_coord((len(file["entries"]) - 1,))
    data = bytearray(shard.read_bytes())
    data[chunk.byte_offset + chunk.size // 2] ^= 0x10
    shard.write_bytes(data)


def harm(shards, how):
    last = shards[-1]
    if how == "deleted":
        last.unlink()
    elif how == "cut":
        last.write_bytes(last.read_bytes()[:-100])
    elif how == "emptied":
        last.write_bytes(b"")
    elif how == "misplaced":
        shutil.copy(shards[-2], last)
    elif how == "flipped":
        flip_an_entry(last)
    elif how == "edited":
        with h5py.File(last, "r+") as file:
            file["entries"][5] ^= 1


@pytest.mark.parametrize(("name", "options"), [("grundy", ()), ("p_digit", ("--outcomes",))])
def test_h5py_reads_a_moved_pair(nimsweep, table, tmp_path, name, options):
    (tmp_path / "old").mkdir()
    nimsweep(*SWEEP, *options, "-o", "old/100% é.h5")
    index = (tmp_path / "old").rename(tmp_path / "new") / "100% é.h5"
    with h5py.File(index) as sharded, h5py.File(table("sweep", *GAME, *options)) as whole:
        assert np.array_equal(sharded[name][:], whole[name][:])
        assert sharded.attrs["digest"] == whole.attrs["digest"]
    (tmp_path / "link.h5").symlink_to(index)
    nimsweep("verify", "link.h5", "--sample", 100)


def test_a_renamed_pair_is_mended_by_its_sweep(nimsweep, shards, tmp_path):
    for suffix in ("", ".shards"):
        (tmp_path / f"table.h5{suffix}").rename(tmp_path / f"new.h5{suffix}")
    assert "is missing" in nimsweep.error("info", "new.h5", code=3)
    assert nimsweep.json(*SWEEP, "-o", "new.h5")["kept_shards"] == len(shards)
    nimsweep("info", "new.h5")


@pytest.mark.parametrize("how", ["deleted", "cut", "emptied", "misplaced", "flipped"])
def test_every_reader_names_a_bad_shard(nimsweep, shards, how):
    harm(shards, how)
    for words in READERS[how == "flipped" :]:  # info reads no entries
        assert shards[-1].name in nimsweep.error(*words, code=3, input="n\n")


@pytest.mark.parametrize("how", ["cut", "emptied", "misplaced", "flipped"])
@pytest.mark.parametrize("threads", [1, 3])
def test_a_scan_names_a_bad_shard_on_its_way(nimsweep, shards, how, threads):
    harm(shards[:9], how)
    scans = [("check", "g >= 0"), ("export", "--format", "raw", "-o", "out"), ("verify",)]
    for command, *words in scans:
        line = nimsweep.error(command, "table.h5", *words, "--threads", threads, code=3)
        assert shards[8].name in line


@pytest.mark.parametrize("how", ["deleted", "cut", "emptied", "misplaced", "flipped", "edited"])
def test_a_bad_shard_is_solved_again(nimsweep, shards, assert_right, how):
    harm(shards, how)
    (note,) = nimsweep(*AGAIN).stderr.splitlines()
    assert f"kept {len(shards) - 1} of {len(shards)} shards" in note
    assert ("recomputing 1 damaged" in note) == (how != "deleted")
    assert_right(nimsweep.json("info", "table.h5"), GAME)
    nimsweep("verify", "table.h5", "--sample", 100)


@pytest.mark.parametrize(
    ("game", "ranks"),
    [
        (("--base", 2, "--digits", 24), 0),
        (("--base", 3, "--digits", 15, "--leading-zeros", "keep"), 3),
        (("--digits", 9, "--outcomes"), 2),
    ],
)
def test_any_set_of_shards_can_be_missing(nimsweep, mpirun, assert_right, tmp_path, game, ranks):
    nimsweep("sweep", *game, "--shards", "-o", "t.h5")
    shards = shards_of(tmp_path / "t.h5")
    lost = random.Random(ranks).sample(shards, len(shards) // 3)
    for shard in lost:
        shard.unlink()
    answer = nimsweep.json("sweep", *game, "-o", "t.h5", launcher=mpirun(ranks))
    assert answer["kept_shards"] == len(shards) - len(lost)
    assert_right(answer, game)


def test_a_short_length_can_be_missing(nimsweep, shards, assert_right):
    """Under `drop` the block of a longer one covers it."""
    shards[1].unlink()
    assert_right(nimsweep.json(*AGAIN, "--threads", 3), GAME)


def test_a_shard_of_other_rules_is_refused(nimsweep, shards, table, assert_right):
    foreign = shards_of(table(*SWEEP, "--last-digit", "wins"))[-1]
    shutil.copy(foreign, shards[-1])
    for words in READERS:
        assert f"{shards[-1].name} is foreign" in nimsweep.error(*words, code=3, input="n\n")
    assert f"{shards[-1].name} is a shard of other rules" in nimsweep.error(*AGAIN)
    assert shards[-1].read_bytes() == foreign.read_bytes()
    assert_right(nimsweep.json(*AGAIN, "--force"), GAME)
    nimsweep("verify", "table.h5", "--sample", 100)


def test_other_rules_need_force(nimsweep, shards, tmp_path):
    other = (*AGAIN, "--leading-zeros", "keep", "--outcomes")
    assert "table.h5 exists" in nimsweep.error(*other)
    (tmp_path / "table.h5").unlink()
    assert "other rules" in nimsweep.error(*other)
    assert all(shard.exists() for shard in shards)
    assert nimsweep.json(*other, "--force")["kept_shards"] == 0
    assert sorted(shards[0].parent.iterdir()) == shards_of(tmp_path / "table.h5")


def test_a_longer_table_keeps_the_shorter_one(nimsweep, assert_right):
    shorter = nimsweep.json("sweep", "--digits", 6, "--shards", "-o", "table.h5")
    assert "--force" in nimsweep.error(*AGAIN)
    longer = nimsweep.json("sweep", *GAME, "-o", "table.h5", "--force")
    assert longer["kept_positions"] == shorter["positions"]
    assert_right(longer, GAME)


@pytest.mark.parametrize("ranks", [0, 2])
def test_repeating_a_finished_sweep_solves_nothing(nimsweep, shards, mpirun, assert_right, ranks):
    written = [shard.stat().st_mtime_ns for shard in shards]
    answer = nimsweep.json(*AGAIN, launcher=mpirun(ranks))
    assert answer["kept_positions"] == answer["positions"]
    assert_right(answer, GAME)
    assert [shard.stat().st_mtime_ns for shard in shards] == written


def test_one_file_of_other_rules_replaces_index_and_shards(nimsweep, shards, tmp_path):
    other = ("sweep", "--digits", 3, "--last-digit", "wins")
    assert nimsweep.json(*other, "-o", "table.h5", "--force")["shards"] == 0
    assert list(tmp_path.iterdir()) == [tmp_path / "table.h5"]


def test_a_damaged_index_costs_no_shard(nimsweep, shards, tmp_path):
    (tmp_path / "table.h5").write_bytes(b"\x89HDF")
    answer = nimsweep.json("sweep", *GAME, "-o", "table.h5", "--force")
    assert answer["kept_shards"] == len(shards)
    nimsweep("verify", "table.h5", "--sample", 100)


@pytest.mark.parametrize("options", [(), ("--shards",)])
def test_a_table_is_mended_through_a_link(nimsweep, shards, tmp_path, options):
    (tmp_path / "link.h5").symlink_to("table.h5")
    shards[-1].unlink()
    answer = nimsweep.json("sweep", *GAME, *options, "-o", "link.h5")
    assert answer["kept_shards"] == len(shards) - 1
    assert (tmp_path / "link.h5").is_symlink()
    nimsweep("verify", "table.h5", "--sample", 100)


def test_a_shard_is_not_a_table(nimsweep, shards):
    assert "one shard of a table" in nimsweep.error("info", shards[0])
