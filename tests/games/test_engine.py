from printkit.games.engine import Engine, Outcome
from printkit.games.heckmeck.engine import ENGINE


def test_an_engine_and_an_outcome_unpack_into_three():
    variants, examples, odds = ENGINE
    assert Engine(variants, examples, odds) == ENGINE and ENGINE.odds_options
    winners, metrics, table = Outcome((0,), {"turns": 3})
    assert (winners, metrics, table) == ((0,), {"turns": 3}, None)
