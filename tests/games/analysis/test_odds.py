import re
import shlex
from itertools import combinations, product
from math import comb
from pathlib import Path
from random import Random

import pytest

import printkit
from printkit.core import limits
from printkit.core.errors import InputError
from printkit.design.expectations import check_expectations
from tests.games.analysis.decks import CARDS, MARKET, answer


@pytest.fixture
def market(write_design):
    return write_design(MARKET, {"cards.csv": CARDS})


@pytest.mark.parametrize(
    ("draw", "where", "matching"), [(5, "card_kind == 'food'", 9), (17, "cost < 3", 16), (20, "cost > 9", 0)]
)
def test_a_draw_agrees_with_counting_every_hand(run, market, draw, where, matching):
    result = answer(run("odds", market, "--draw", draw, "--where", where, "--json"))
    hands = [sum(card < matching for card in hand) for hand in combinations(range(20), draw)]
    assert (result["component"], result["matching"]) == ("cards", matching)
    assert result["exactly"] == {str(k): hands.count(k) / len(hands) for k in range(draw + 1)}
    assert result["at_least"] == {str(k): sum(n >= k for n in hands) / len(hands) for k in range(draw + 1)}


def test_a_position_is_read_from_options(run):
    result = answer(run("odds", "heckmeck", "--grill", "21,22", "--steal", "24,29", "--own", 23, "--json"))
    assert result["tile_chance"] == pytest.approx(0.893026737151, abs=1e-9)
    assert ["21", "43.96%", "89.30%"] in [line.split() for line in run("odds", "heckmeck").out.splitlines()]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ([], "no odds of its own"),
        (["--draw", 5], "--where: this option is missing"),
        (["--draw", 21, "--where", "cost"], "21 cannot be drawn from 20 cards"),
        (["--draw", 2, "--where", "cost >"], "--where"),
        (["--draw", 2, "--where", "cots > 1"], 'Did you mean "cost"'),
        (["--draw", 9, "--where", "cots > 1"], 'Did you mean "cost"'),
        (["--draw", 2, "--where", "cost", "--own", 21], "one thing at a time"),
    ],
)
def test_a_wrong_question_gets_one_message(run, market, options, words):
    outcome = run("odds", market, *options)
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (2, "", 1) and words in outcome.err


CONDITIONS = {
    "kind == 'a'": lambda card: card["kind"] == "a",
    "cost >= 2": lambda card: card["cost"] >= 2,
    "kind != 'b' and cost < 3": lambda card: card["kind"] != "b" and card["cost"] < 3,
    "cost > 99": lambda card: False,
}
COUNTS = {"0": (0, 0), "1": (1, 1), "0+": (0, 99), "1+": (1, 99), "2+": (2, 99), "1-2": (1, 2), "0-1": (0, 1)}


def share(outcomes, test):
    return sum(map(test, outcomes)) / len(outcomes)


@pytest.mark.parametrize("seed", range(25))
def test_needs_and_sums_agree_with_counting_every_hand(load, seed):
    rng = Random(seed)
    kinds = [
        {"kind": rng.choice("abc"), "cost": rng.choice([-1, 0, 1, 2, 2.5, 4]), "count": rng.randint(1, 3)}
        for _ in range(5)
    ]
    table = "kind,cost,count\n" + "".join("{kind},{cost},{count}\n".format(**kind) for kind in kinds)
    design = load('table = "t.csv"', files={"t.csv": table})
    deck = [kind for kind in kinds for _ in range(kind["count"])]
    needs = [(rng.choice(list(COUNTS)), text) for text in rng.sample(list(CONDITIONS), rng.randint(1, 3))]

    def is_met(hand):
        return all(COUNTS[n][0] <= sum(map(CONDITIONS[text], hand)) <= COUNTS[n][1] for n, text in needs)

    result = printkit.odds(
        design, draw=f"1-{len(deck)}", need=[f"{n}: {text}" for n, text in needs], sum="cost"
    )
    for size in range(1, len(deck) + 1):
        hands = list(combinations(deck, size))
        totals = [sum(card["cost"] for card in hand) for hand in hands]
        spread = result["draws"][str(size)]
        assert result["chances"][str(size)] == share(hands, is_met)
        assert spread["exactly"] == {f"{n:g}": totals.count(n) / len(totals) for n in set(totals)}
        assert spread["at_least"] == {f"{n:g}": share(totals, float(n).__le__) for n in set(totals)}
        assert spread["expected"] == pytest.approx(sum(totals) / len(totals))


DICE = """
    components.red = { shape = "die", size = 16, count = 2, faces = [1, 1, 2, 3, 5, 8] }
    components.blue = { shape = "die", size = 16, items = [{ bonus = 0 }, { bonus = 10 }] }
    components.chips = { shape = "circle", size = 16 }
"""


def test_a_throw_agrees_with_counting_every_one(run, write_design):
    folder, red, plain = write_design(DICE), [1, 1, 2, 3, 5, 8], range(1, 7)
    throws = list(product(red, red, red, plain, plain))
    needs = ["--need", "2+: face > 2", "--need", "0-1: face == 1 and die == 'red'"]
    result = answer(
        run("odds", folder, "--roll", "red:3", "--roll", "blue", *needs, "--sum", "face", "--json")
    )
    assert result["roll"] == {"red": 3, "blue": 2}
    assert result["chance"] == share(throws, lambda t: sum(n > 2 for n in t) >= 2 and t[:3].count(1) <= 1)
    assert result["at_least"]["20"] == share(throws, lambda throw: sum(throw) >= 20)
    assert printkit.odds(folder, roll="blue", sum="face + bonus")["expected"] == 17
    assert printkit.odds(folder, roll="red", where="face == 1")["exactly"] == {
        "0": 4 / 9,
        "1": 4 / 9,
        "2": 1 / 9,
    }


def test_a_second_where_narrows_the_first(run, market):
    options = ["--draw", 1, "--where", "card_kind == 'food'", "--where", "cost < 3", "--json"]
    assert answer(run("odds", market, *options))["exactly"] == {"0": 0.75, "1": 0.25}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--draw", 1, "--need", "many: 1"], "is not COUNT: EXPRESSION"),
        (["--draw", 1, "--need", "3-1: 1"], "Write 1-3"),
        (["--draw", "x", "--need", "1: 1"], "not a number to draw"),
        (["--draw", "1-9", "--sum", "1"], "9 cannot be drawn"),
        (["--draw", 1, "--sum", "1", "--sum", "2"], "given twice"),
        (["--draw", 1, "--sum", "1", "--where", "2"], "To add up only some"),
        (["--need", "1: 1"], "--draw: this option is missing"),
        (["--roll", "red"], "--need or --sum"),
        (["--roll", "red", "--draw", 1, "--sum", "1"], "one thing at a time"),
        (["--roll", "rde", "--sum", "1"], 'Did you mean "red"'),
        (["--roll", "chips", "--sum", "1"], "has no dice"),
        (["--roll", "red:0", "--sum", "1"], "not a number of dice"),
        (["--roll", "red:101", "--sum", "1"], "past the limit of 100"),
        (["--roll", "blue:1", "--sum", "bonus"], "matters which"),
        (["--roll", "red", "--sum", "'a'"], '(for "1" on red): "a" is not a number'),
    ],
)
def test_a_wrong_need_throw_or_sum_gets_one_message(run, write_design, options, words):
    outcome = run("odds", write_design(DICE), *options)
    assert (outcome.code, outcome.out) == (2, "") and words in outcome.err


def test_a_large_deck_is_answered_and_a_large_question_refused(load, monkeypatch):
    design = load("range = [1, 50]\ncount = 1000")
    assert printkit.odds(design, draw=2000, where="number <= 25")["expected"] == 1000
    monkeypatch.setattr(limits, "ODDS_STEPS", 100_000)
    with pytest.raises(InputError, match="--sum: this question is past the limit of 100,000 steps"):
        printkit.odds(design, draw=40, sum="number ** 3")


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ('draw = 1, need = "1: number > 8", chance = [0.2, 0.2]', None),
        ('draw = "{{ players }}", need = ["1+: number > 8"], chance = "66%"', None),
        ('draw = 1, need = "1: number > 8", chance = 0.5, where = "number > 6"', None),
        ('draw = 2, need = "1+: number > 8", chance = 0.5', "a chance of 0.377778, but 0.5 to 1 is expected"),
        ('draw = "1-4", need = "1+: number > 8", chance = [0, 0.5]', "drawing 3 gives"),
    ],
)
def test_expect_guards_a_chance(load, rule, words):
    findings = check_expectations(load(f"range = [1, 10]\nexpect = [{{ {rule} }}]"))
    assert [words in finding.message for finding in findings] == ([True] if words else [])


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ('draw = 1, need = "1: true"', "Give those"),
        ('draw = 1, need = "1: true", chance = 80', "0.8 is 80 %"),
        ('draw = 1, need = "1: nubmer", chance = 1', r"expect\[0\].need .*Did you mean"),
    ],
)
def test_a_wrong_chance_rule(load, rule, words):
    with pytest.raises(InputError, match=words):
        check_expectations(load(f"range = [1, 10]\nexpect = [{{ {rule} }}]"))


def test_the_manual_s_examples(run, tmp_path, capsys):
    page = (Path(__file__).parents[3] / "docs" / "how-to/odds.md").read_text("utf-8")
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", page, re.S))
    (tmp_path / "design.toml").write_text(blocks["toml"])
    assert check_expectations(printkit.load(".")) == []
    for line in blocks["sh"].splitlines():
        outcome = run(*shlex.split(line)[1:])
        assert outcome.code == 0 and "%" in outcome.out
    exec(blocks["python"], {})
    two_lands = 1 - (comb(23, 7) + 17 * comb(23, 6)) / comb(40, 7)
    assert capsys.readouterr().out.split() == [f"{two_lands:.4f}", "0.25"]


def test_a_row_that_is_left_out_of_the_odds_is_named(run, write_design):
    folder = write_design(MARKET, {"cards.csv": CARDS + "Total,,,20\n"})
    outcome = run("odds", folder, "--draw", 1, "--where", "cost == 1")
    assert "1 of 20 cards" in outcome.out and "cards.csv, row 6" in outcome.err
