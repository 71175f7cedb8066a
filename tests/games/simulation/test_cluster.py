"""A real Dask cluster, on loopback and with no dashboard."""

import os
import shutil
import signal
import socket

import pytest

import printkit
from printkit import compare, tune
from tests.games.scripted import rulebooks
from tests.games.scripted.rulebooks import played, write_game

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with distributed.LocalCluster(
        host="127.0.0.1",
        n_workers=2,
        threads_per_worker=1,
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=tmp_path_factory.mktemp("workers"),
    ) as cluster:
        yield cluster


def test_compare_and_tune_give_the_figures_of_one_process(cluster):
    how = {"games": 8, "players": 2}
    for job, asked in (
        (compare, {"overrides": "rules.worm_value=4"}),
        (tune, {"vary": "components.dice.count=4,8,9", "goal": "turns=25"}),
    ):
        assert job("heckmeck", scheduler=cluster.scheduler_address, **how, **asked) == job(
            "heckmeck", **how, **asked
        )


def test_a_bot_that_is_trained_on_the_cluster_is_the_one_trained_here(tmp_path, monkeypatch, cluster):
    folder = write_game(tmp_path / "g", rulebooks.HIGH_CARD)
    results = []
    for place, scheduler in (("there", cluster.scheduler_address), ("here", None)):
        monkeypatch.setenv("PRINTKIT_CACHE", str(tmp_path / place))
        results.append(played(folder, bots="trained:24", games=10, scheduler=scheduler))
    assert results[0] == results[1]


def test_a_fault_on_a_worker_is_told_as_it_is_here(run, tmp_path, cluster):
    folder = write_game(tmp_path / "g", "def play(table):\n    return [1 / table.roll(range(90)), 0]")
    here = run("simulate", folder, "--trust", "--jobs", 1)
    assert here.code == 2 and run("simulate", folder, "--scheduler", cluster.scheduler_address) == here


def test_a_worker_killed_midway_changes_no_figure(tmp_path, cluster):
    design = printkit.load(write_game(tmp_path / "g", rulebooks.HIGH_CARD))
    how, killed = {"bots": "search:8,random", "games": 100}, []
    expected = played(design, **how)

    def kill_one(done, total):
        if not killed:
            shutil.rmtree(tmp_path / "g")
            killed.append(done)
            os.kill(cluster.workers[0].pid, getattr(signal, "SIGKILL", signal.SIGTERM))

    assert played(design, scheduler=cluster.scheduler_address, progress=kill_one, **how) == expected
    assert killed[0] < 100


def test_a_scheduler_that_is_not_there_is_named(run, monkeypatch):
    monkeypatch.setattr("printkit.games.simulation.runner._CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        outcome = run("simulate", "heckmeck", "--scheduler", f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
    assert outcome.code == 2 and "no Dask scheduler answers" in outcome.err
    assert "HOST:PORT" in run("simulate", "heckmeck", "--scheduler", "").err


def test_a_scheduler_that_goes_midway_ends_the_run(cluster, monkeypatch):
    """This one is last, as it closes the cluster."""
    monkeypatch.setattr("printkit.games.simulation.runner._CONNECT_SECONDS", 2)
    with pytest.raises(printkit.InputError, match="the cluster did not play the games"):
        printkit.simulate(
            "heckmeck",
            games=100_000,
            scheduler=cluster.scheduler_address,
            progress=lambda *_: cluster.close(),
        )
