"""A warning that `allow` accepts is as silent in an analysis as it is in `check`."""

import pytest

import printkit

DESIGN = """
[rules]
engine = "game.py"
sides = 2

[components.cards]
shape = "rect"
size = "poker"
table = "cards.csv"
allow = ["lost-text"]
front = [{ type = "text", text = "{{ name }} {{ cost }}" }]
"""
FILES = {
    "cards.csv": "name,cost,\nA,1,a note\nB,2,\nC,4,\nTotal,7,\n",
    "game.py": "def play(table):\n"
    "    return [table.roll(range(table.rules['sides'])) for _ in range(table.players)]\n",
}


@pytest.mark.parametrize(
    "command",
    [
        "check",
        "stats",
        "odds --draw 1 --where cost==1",
        "simulate --trust --games 2",
        "compare --trust --games 2 --set rules.sides=3",
        "tune --trust --games 2 --vary rules.sides=2,3 --goal fair",
    ],
)
def test_of_two_warnings_about_a_table_only_the_one_not_accepted_is_given(run, write_design, command):
    name, *flags = command.split()
    outcome = run(name, write_design(DESIGN, FILES), *flags)
    said = outcome.out + outcome.err
    assert outcome.code == 0 and "adds up other rows" in said and "has no header" not in said


def test_an_engines_warning_is_accepted_too():
    def warnings(**keys):
        changes = {f"components.stones.{key}": value for key, value in keys.items()}
        return printkit.simulate(printkit.load("hexged", overrides=changes), games=1)["warnings"]

    assert "hides the colours" in "".join(warnings(size="40mm"))
    assert warnings(size="40mm", allow=["stone-hides-card"]) == []
