"""What a simulation found, in sentences. None claims more than its games can show."""

import math
from collections.abc import Iterator
from itertools import accumulate

from printkit.errors import counted
from printkit.reports.figures import amount, listed, mean, metric_title, points, span
from printkit.simulation.chance import FEWEST_GAMES, Share, differ, interval
from printkit.simulation.fairness import Fairness, widest_lead
from printkit.simulation.impact import JUDGED_GAMES, Impact, hidden_impact
from printkit.simulation.runner import Simulation

_FEW_OPTIONS = 1.5


def verdict_lines(result: Simulation) -> list[str]:
    games = result["games"]
    if games < FEWEST_GAMES:
        lines = [f"{counted(games, 'game is', 'games are')} too few to judge by. Play more, with --games."]
        return lines + list(_skill(result))
    findings = [_fairness, _solitaire, _length, _skill, _lead, _choices, _cards, _unused]
    if len(set(result["bots"])) > 1:
        # Who leads, and with which cards, then says more of the bots than of the game.
        findings = [_fairness, _length, _skill, _choices, _unused]
    lines = [line for finding in findings for line in finding(result)]
    if set(result["bots"]) == {"random"}:
        lines.append("These bots play at random. People who play well may get other figures.")
    return lines


def _fairness(result: Simulation) -> Iterator[str]:
    wins, games, bots = result["wins"], result["games"], result["bots"]
    if len(wins) < 2:
        return
    if _together(result):
        yield "In every game, all the seats had the same result."
        return
    if fairness := result["fairness"]:
        yield fairness_line(fairness, wins, games)
        return
    best = max(range(len(wins)), key=lambda seat: wins[seat]["mean"])
    yield (
        f"Seat {best + 1} ({bots[best]}) won most, with {mean(wins[best], True)} of the wins. "
        "The seats have different bots, so these games do not tell whether the seats are fair, "
        "or the pieces."
    )


def fairness_line(fairness: Fairness, wins: list[Share], games: int) -> str:
    doubt = points(widest_lead(fairness))
    if fairness["verdict"] == "fair":
        return f"The seats look fair: each is within {doubt} of an even share of the wins."
    lean = _lean(fairness, wins)
    if fairness["verdict"] == "unfair":
        return f"The game {lean}."
    if lean and games >= FEWEST_GAMES:
        return (
            f"The game {lean}. These games cannot tell whether that is slight, or as much as {doubt}. "
            "Play more, with --games."
        )
    return (
        f"These games cannot tell whether the seats are fair: {counted(games, 'game')} could hide a lead "
        f"of {doubt}. Play more, with --games."
    )


def _lean(fairness: Fairness, wins: list[Share]) -> str:
    """Which way the game is shown to lean, in words. Empty if it is not."""
    even = 1 / len(wins)
    means = [share["mean"] for share in wins]
    best, worst = means.index(max(means)), means.index(min(means))
    named = []
    if fairness["low"][best] > even:
        named.append(best)
    if fairness["high"][worst] < even:
        named.append(worst)
    if not named:
        return ""
    lean = f"favours seat {best + 1}" if best in named else f"works against seat {worst + 1}"
    shares = listed([f"seat {seat + 1} wins {mean(wins[seat], True)}" for seat in named])
    return f"{lean}: {shares}, where an even share is {amount(even, None, True)}"


def _together(result: Simulation) -> bool:
    """As in a cooperative game."""
    return len(result["wins"]) > 1 and all(
        math.isclose(share["mean"], 1 / len(result["wins"])) and (share["se"] or 0) < 1e-9
        for share in result["wins"]
    )


def _solitaire(result: Simulation) -> Iterator[str]:
    if (not result["wins"] or _together(result)) and (score := result["metrics"].get("score_1")):
        who = "team" if result["wins"] else "bot"
        if "score_1" in result["truths"]:
            yield f"The {who} succeeds in {mean(score, True)} of its games."
        else:
            yield f"The {who} scores {mean(score)} on average."
    elif not result["wins"] and result["metrics"]:
        name, figure = next(iter(result["metrics"].items()))
        yield f"{metric_title(name, result)}: {mean(figure, name in result['shares'])} on average."


def _length(result: Simulation) -> Iterator[str]:
    metrics = result["metrics"]
    if unit := next((name for name in ("rounds", "turns", "decisions") if name in metrics), None):
        length = mean(metrics[unit])
        sentence = f"A game takes {length} {unit.removesuffix('s') if length == '1' else unit}"
        if len(spread := result["spreads"].get(unit, {})) > 1:
            sums = dict(zip(spread, accumulate(spread.values()), strict=True))
            total = max(sums.values())
            least, most = (next(key for key in sums if sums[key] >= part * total) for part in (0.05, 0.95))
            sentence += f" on average, and nine in ten take {least}{f' to {most}' * (least != most)}"
        yield sentence + "."
    if _engine_has(result, "tie") and not _together(result):
        ties = metrics["tie"]
        yield f"{mean(ties, True)} of games end in a shared win." if ties["mean"] else "No game was tied."


def _engine_has(result: Simulation, *names: str) -> bool:
    """A designer's own metric of the same name may mean something else."""
    return all(name in result["titles"] for name in names)


def _skill(result: Simulation) -> Iterator[str]:
    if "skill" not in result:
        return
    skill, even = result["skill"], 1 / result["players"]
    if "baseline" in skill:
        yield _solitaire_skill(result)
        return
    share = f"{mean(skill, True)} of {counted(skill['games'], 'game')}"
    against = f"against {skill['among']} play, where an even share is {amount(even, None, True)}"
    told = f"the {skill['bot']} bot wins {share} ({span(skill['low'], skill['high'], skill, True)}) {against}"
    if skill["games"] < FEWEST_GAMES:
        yield f"These are too few games to tell whether skill pays: {told}."
    elif skill["low"] > even:
        yield f"Skill pays: {told}."
    else:
        yield f"These games do not show that skill pays: {told}."


def _solitaire_skill(result: Simulation) -> str:
    skill = result["skill"]
    plain, share = skill["baseline"], skill["metric"] in result["shares"]
    told = (
        f"{metric_title(skill['metric'], result)}: {mean(skill, share)} for the {skill['bot']} bot, "
        f"and {mean(plain, share)} for {skill['among']} play."
    )
    pays = skill["mean"] > plain["mean"] and differ(skill, plain, skill["games"])
    return f"Skill pays. {told}" if pays else f"These games do not show that skill pays. {told}"


def _lead(result: Simulation) -> Iterator[str]:
    metrics = result["metrics"]
    if _engine_has(result, "comeback", "lead_changes"):
        comeback = metrics["comeback"]
        runaway = interval(comeback["mean"], result["games"])[1] < 0.1
        yield (
            f"{'The leader runs away: t' if runaway else 'T'}he winner was behind at halfway in "
            f"{mean(comeback, True)} of games, and the lead changes "
            f"{mean(metrics['lead_changes'])} times a game."
        )


def _choices(result: Simulation) -> Iterator[str]:
    metrics = result["metrics"]
    if _engine_has(result, "options", "decisions"):
        if not metrics["decisions"]["mean"]:
            yield "Nobody ever has a choice to make."
        else:
            few = "There is little to choose: a" if metrics["options"]["mean"] < _FEW_OPTIONS else "A"
            yield f"{few} decision has {mean(metrics['options'])} options on average."
    if shunned := result.get("never_taken"):
        names = [f"{entry['option']} (offered {entry['offered']:,} times)" for entry in shunned]
        yield f"The search bot never took {listed(names)}."


def _cards(result: Simulation) -> Iterator[str]:
    if _together(result):
        return
    items = [item for component in result["impact"].values() for item in component.values()]
    items.sort(key=lambda item: -abs(item["mean"]))
    for way, word in ((1, "strong"), (-1, "weak")):
        if found := [item for item in items if item["stands_out"] and item["mean"] * way > 0]:
            names = listed([_with_share(item, result["players"]) for item in found])
            yield f"May be too {word}: {names}."
    judged = [item for item in items if item["games"] >= JUDGED_GAMES]
    if judged and not any(item["stands_out"] for item in judged):
        yield (
            "No chosen piece is shown to be too strong or too weak, but these games could hide an effect "
            f"of {points(hidden_impact(judged))} on the wins."
        )
    if rare := len(items) - len(judged):
        yield f"{counted(rare, 'piece was', 'pieces were')} chosen too seldom to judge."


def _unused(result: Simulation) -> Iterator[str]:
    games = counted(result["games"], "game")
    if never_offered := [item["name"] for item in result["unused"] if not item["offered"]]:
        yield f"Never offered to any seat in {games}: {listed(never_offered)}."
    if never_chosen := [item["name"] for item in result["unused"] if item["offered"]]:
        yield f"Offered, but never chosen in {games}: {listed(never_chosen)}."


def _with_share(item: Impact, players: int) -> str:
    return f"{item['name']} (its choosers win {amount(item['mean'] + 1 / players, item['se'], True)})"
