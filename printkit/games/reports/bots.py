"""What a report says of its bots: which they are, how good they proved, and what would make them better."""

from collections.abc import Iterator

from printkit.core.errors import counted
from printkit.games.reports.sections import (
    Section,
    amount,
    label,
    listed,
    mean,
    metric_title,
    span,
    wins_section,
)
from printkit.games.simulation.estimates import FEWEST_GAMES
from printkit.games.simulation.ladder import Rung
from printkit.games.simulation.simulating import Simulation


def _rungs(result: Simulation) -> list[Rung]:
    return result["skill"]["ladder"] if "skill" in result else result.get("ladder", [])


def _outcome(rung: Rung, result: Simulation) -> str:
    """As in "wins 70% of 200 games (63% to 76%) against random play"."""
    if "score" in rung:
        is_share = rung["metric"] in result["shares"]
        score = mean(rung["score"], is_share)
        return f"scores {score}, where {rung['against']} play scores {mean(rung['baseline'], is_share)}"
    wins = rung["wins"]
    assert wins
    bounds = span(wins["low"], wins["high"], wins, True)
    games = counted(rung["games"], "game")
    return f"wins {mean(wins, True)} of {games} ({bounds}) against {rung['against']} play"


def skill_lines(result: Simulation) -> Iterator[str]:
    """The verdict of `--skill`, which rests on the strongest bot."""
    if "skill" not in result:
        return
    skill = result["skill"]
    weak = skill["among"]
    first_rungs = {rung["bot"]: rung for rung in skill["ladder"] if rung["against"] == weak}
    rung = first_rungs.get(skill["strongest"], first_rungs[skill["bot"]])
    if "score" in rung:
        is_share = rung["metric"] in result["shares"]
        figures = (
            f". {metric_title(rung['metric'], result)}: {mean(rung['score'], is_share)} for the "
            f"{rung['bot']} bot, and {mean(rung['baseline'], is_share)} for {weak} play."
        )
    else:
        even = amount(1 / result["players"], None, True)
        figures = f": the {rung['bot']} bot {_outcome(rung, result)}, where an even share is {even}."
    if rung["games"] < FEWEST_GAMES:
        yield f"These are too few games to tell whether skill pays{figures}"
    elif rung["clearly_better"]:
        yield f"Skill pays{figures}"
        yield f"The strongest bot is {skill['strongest']}."
    else:
        yield f"These games do not show that skill pays{figures}"
        yield f"No bot is clearly better than {weak}."
    if skill["left_out"]:
        yield f"Too slow to measure here: {listed(skill['left_out'])}. Naming it in --bots forces that."


def bot_lines(result: Simulation) -> Iterator[str]:
    """Which bots the verdict rests on."""
    bots = list(dict.fromkeys(result["bots"]))
    rungs = _rungs(result)
    if bots == ["random"]:
        advice = "" if rungs else " Try --bots best."
        yield f"These bots play at random. People who play well may get other figures.{advice}"
        if "ladder" in result and "skill" not in result:
            yield "No bot that is quick enough for a report is clearly better than random."
    for bot in bots if bots != ["random"] else ():
        own = [rung for rung in rungs if rung["bot"] == bot]
        if own:
            outcomes = listed([_outcome(rung, result) for rung in own])
            hedge = "" if own[0]["clearly_better"] else " It is not shown to be better, so trust them little."
            yield f"These figures rest on the {bot} bot, which {outcomes}.{hedge}"
        elif rungs:
            yield f"These figures rest on the {bot} bot."
        else:
            yield f"These figures rest on the {bot} bot. --skill measures how well it plays."
    yield from _advice(result)


def _advice(result: Simulation) -> Iterator[str]:
    for training in result.get("training", {}).values():
        if not training["has_about"]:
            yield (
                "The trained bot is told little of the game. To make it better, give table.choose the "
                "figures that a choice turns on, as about={...}."
            )
        elif not training["hints"]:
            yield "To make the trained bot better, add hints(view, option) to game.py."
        return


def bot_sections(result: Simulation) -> Iterator[Section]:
    """The ladder, and what `trained` made of the designer's hints."""
    rungs = _rungs(result)
    note = "The first bot takes each seat in turn, and the second has all the others."
    shares = []
    scores = []
    for rung in rungs:
        name = f"{rung['bot']} against {rung['against']}"
        if "score" in rung:
            is_share = rung["metric"] in result["shares"]
            scores.append((name, mean(rung["score"], is_share), mean(rung["baseline"], is_share)))
        elif rung["wins"]:
            shares.append((name, rung["wins"]))
    if shares:
        yield wins_section("The bots", f"{note} The line is the even share.", shares, result["players"])
    if scores:
        yield Section("The bots", note, ("", "the first scores", "the second scores"), scores)
    for name, training in result.get("training", {}).items():
        weights = sorted(training["hints"].items(), key=lambda entry: -abs(entry[1]))
        rows = [(label(hint), f"{weight:+.2f}") for hint, weight in weights]
        if rows:
            note = f"What one unit of each adds to an option's worth, learnt in {training['games']:,} games."
            yield Section(f"Hints, as {name} weighs them", note, ("", "weight"), rows)
