import math

import pytest

import printkit
from printkit.core import resources
from tests.games.scripted import rulebooks
from tests.games.scripted.rulebooks import numbered, played, write_game


def near(figure, mean, error=0):
    return abs(figure["mean"] - mean) < 4 * math.hypot(figure["se"], error)


def test_kuhn_poker(tmp_path):
    result = played(write_game(tmp_path, rulebooks.KUHN, numbered(3)), games=10_000)
    assert near(result["metrics"]["score_1"], 1 / 8) and not near(result["metrics"]["score_1"], 0)


@pytest.mark.parametrize(("bots", "share"), [("random", 0.51266), ("twenty", 0.5347)])
def test_pig(tmp_path, bots, share):
    assert near(played(write_game(tmp_path, rulebooks.PIG), bots=bots, games=1500)["wins"][0], share)


def test_tic_tac_toe(tmp_path):
    metrics = played(write_game(tmp_path, rulebooks.TIC_TAC_TOE), games=4000)["metrics"]
    assert near(metrics["score_1"], 0.58492) and near(metrics["score_2"], 0.28810)
    assert near(metrics["tie"], 1 - 0.58492 - 0.28810)


def test_heckmeck_as_one_function_agrees_with_the_engine(tmp_path):
    (tmp_path / "design.toml").write_bytes((resources.DESIGNS / "heckmeck/design.toml").read_bytes())
    (tmp_path / "game.py").write_text(rulebooks.HECKMECK)
    own = printkit.load(tmp_path, overrides="rules.engine=game.py")
    ours, theirs = played(own, bots="simple,simple", games=150), printkit.simulate("heckmeck", players=2)
    assert near(ours["metrics"]["turns"], *theirs["metrics"]["turns"].values())
    assert near(ours["wins"][0], theirs["wins"][0]["mean"], theirs["wins"][0]["se"])
