"""Sharded sweeps that are killed, stopped, or short of disk, and then repeated."""

import random
import resource
import shutil
import signal
import time

import pytest

# Many shards for few entries, since each table is verified in full.
SMALL_GAMES = [
    ("--base", 2, "--digits", 22),
    ("--base", 2, "--digits", 21, "--leading-zeros", "keep", "--last-digit", "wins"),
    ("--base", 2, "--digits", 22, "--leading-zeros", "keep", "--outcomes"),
    ("--base", 2, "--digits", 23, "--last-digit", "wins", "--outcomes"),
]
# Too long to finish before a signal arrives.
LONG_GAME = ("--digits", 10, "--memory", "400M", "--threads", 1)


def kill_at_random(start, chance, game, shards, ranks):
    """Returns the finished shards, or None if the sweep ended first."""
    run = start(*game, "--shards", "--threads", chance.choice((1, 2)), ranks=ranks)
    # The short lengths pass in a moment, so later shards are likelier.
    run.wait_for_shards(max(chance.randrange(1, shards) for _ in range(3)))
    time.sleep(chance.uniform(0, 0.003))
    pids = run.ranks()
    run.send(signal.SIGKILL, pids[-1:] if chance.random() < 0.5 else pids)
    run.end()
    return None if run.folder.with_suffix("").exists() else run.shards()


@pytest.mark.parametrize("seed", range(20))
def test_a_killed_sweep_resumes(nimsweep, start, mpirun, assert_right, tmp_path, seed):
    chance = random.Random(seed)
    game = SMALL_GAMES[seed % len(SMALL_GAMES)]
    before, after = [(0, 0), (0, 3), (2, 0), (3, 2), (0, 0)][seed % 5]
    shards = nimsweep.json("sweep", *game, "--dry-run")["shards"]
    while (left := kill_at_random(start, chance, game, shards, before)) is None:
        (tmp_path / "t.h5").unlink()
        shutil.rmtree(tmp_path / "t.h5.shards")
    assert "is not finished" in nimsweep.error("info", "t.h5", code=3)

    threads = ("--threads", chance.choice((1, 2, 3)))
    answer = nimsweep.json("sweep", *game, *threads, "-o", "t.h5", launcher=mpirun(after))
    assert answer["kept_shards"] == len(left) > 0
    assert_right(answer, game)
    assert nimsweep.json("verify", "t.h5", "--full")["holds"]
    assert len(list(tmp_path.rglob("*"))) == shards + 2, "a temporary or the lock is left"


@pytest.mark.parametrize(
    ("ranks", "whom", "name"),
    [
        (0, "process", "SIGTERM"),
        (0, "process", "SIGUSR1"),
        (0, "process", "SIGINT"),
        (2, "process", "SIGUSR1"),  # mpirun passes it on
        (3, "last rank", "SIGTERM"),
    ],
)
def test_a_signal_stops_it_with_75(start, tmp_path, ranks, whom, name):
    run = start(*LONG_GAME, ranks=ranks)
    run.wait_for_shards(8)
    run.send(signal.Signals[name], [run.process.pid] if whom == "process" else run.ranks()[-1:])
    code, (message,) = run.end()
    assert (code, "the same command resumes" in message) == (75, True)
    assert sorted(tmp_path.rglob("*")) == [run.folder, *run.shards()]


@pytest.mark.parametrize("limit", [3_000, 20_000, 1_000_000])
def test_a_failed_write_resumes(nimsweep, assert_right, tmp_path, limit):
    game = ("--digits", 7)
    sweep = ("sweep", *game, "--shards", "--compression", "none", "-o", "t.h5")
    line = nimsweep.error(
        *sweep, code=3, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    )
    assert "cannot write t.h5.shards/" in line
    assert line.endswith("File too large")
    assert [path.name for path in tmp_path.iterdir()] == ["t.h5.shards"]
    left = list(tmp_path.glob("*/*"))
    answer = nimsweep.json(*sweep)
    assert answer["kept_shards"] == len(left)
    assert_right(answer, game)
    nimsweep("verify", "t.h5", "--sample", 100)


def test_a_second_run_leaves_the_first_alone(nimsweep, start, assert_right):
    game = ("--digits", 8)
    first = start(*game, "--shards")
    first.wait_for_shards(1)
    first.send(signal.SIGSTOP)
    line = nimsweep.error("sweep", *game, "--last-digit", "wins", "-o", "t.h5", "--force")
    assert "another run is writing t.h5" in line
    first.send(signal.SIGCONT)
    assert first.end() == (0, [])
    assert_right(nimsweep.json("info", "t.h5"), game)


@pytest.mark.parametrize("how", ["missing", "replaced"])
def test_a_shard_lost_during_the_run_fails_it(nimsweep, start, assert_right, tmp_path, how):
    game = ("--digits", 8)
    run = start(*game, "--shards", "--threads", 1)
    run.wait_for_shards(2)
    run.send(signal.SIGSTOP)
    lost, other = run.shards()[:2]
    lost.unlink()
    if how == "replaced":
        shutil.copy(other, lost)
    run.send(signal.SIGCONT)
    code, (message,) = run.end()
    assert (code, lost.name in message, how in message) == (3, True, True)
    assert not (tmp_path / "t.h5").exists()
    assert_right(nimsweep.json("sweep", *game, "-o", "t.h5"), game)


def test_two_runs_at_once(nimsweep, start, assert_right):
    game = SMALL_GAMES[0]
    runs = [start(*game, "--shards") for _ in range(2)]
    assert sorted(run.end()[0] for run in runs) in ([0, 0], [0, 2])
    assert_right(nimsweep.json("info", "t.h5"), game)
    nimsweep("verify", "t.h5", "--sample", 100)
