"""What a simulation found, in sentences. None claims more than its games can show."""

import math
from collections.abc import Iterator
from itertools import accumulate

from printkit.errors import counted
from printkit.reports.figures import amount, is_share, listed, mean, metric_title, span
from printkit.simulation.chance import FEWEST_GAMES, differ, interval
from printkit.simulation.impact import JUDGED_GAMES, Impact
from printkit.simulation.runner import Simulation
from printkit.simulation.skill import Skill

# Seats look fair once each is known to be this near the even share, as a part of it.
_FAIR = 0.2
# A smaller lead than this, again as a part of the even share, is slight.
_SLIGHT = 0.1
_FEW_OPTIONS = 1.5


def verdict_lines(result: Simulation) -> list[str]:
    games = result["games"]
    if games < FEWEST_GAMES:
        lines = [f"{counted(games, 'game is', 'games are')} too few to judge by. Play more, with --games."]
        return lines + list(_skill(result))
    findings = [_fairness, _solitaire, _length, _skill, _lead, _choices, _cards]
    if len(set(result["bots"])) > 1:
        # Who leads, and with which cards, then says more of the bots than of the game.
        findings = [_fairness, _length, _skill, _choices]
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
    even = 1 / len(wins)
    means = [share["mean"] for share in wins]
    best, worst = means.index(max(means)), means.index(min(means))
    if len(set(bots)) > 1:
        yield (
            f"Seat {best + 1} ({bots[best]}) won most, with {mean(wins[best], True)} of the wins. "
            "The seats have different bots, so these games do not tell whether the seats are fair, "
            "or the pieces."
        )
        return
    # With two seats, what is said of one is said of the other.
    bounds = [interval(share, games, claims=len(wins) if len(wins) > 2 else 1) for share in means]
    ahead = [seat for seat, (low, _) in enumerate(bounds) if low > even]
    behind = [seat for seat, (_, high) in enumerate(bounds) if high < even]
    if ahead or behind:
        told = ([best] if best in ahead else []) + ([worst] if worst in behind else [])
        shares = listed([f"seat {seat + 1} wins {mean(wins[seat], True)}" for seat in told])
        slight = "slightly " if max(abs(share - even) for share in means) < _SLIGHT * even else ""
        lean = f"favours seat {best + 1}" if ahead else f"works against seat {worst + 1}"
        yield f"The game {slight}{lean}: {shares}, where an even share is {amount(even, None, True)}."
        return
    doubt = max(abs(end - even) for bound in bounds for end in bound)
    points = f"{amount(doubt * 100, doubt * 10)} percentage points"
    if doubt <= _FAIR * even + 0.02:
        yield f"The seats look fair: each is within {points} of an even share of the wins."
    else:
        yield f"No seat is clearly ahead, but {games:,} games could hide a lead of {points}. Play more."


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
        yield f"{metric_title(name)}: {mean(figure, is_share(name, result['truths']))} on average."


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
    if "tie" in result["truths"] and not _together(result):
        ties = metrics["tie"]
        yield f"{mean(ties, True)} of games end in a shared win." if ties["mean"] else "No game was tied."


def _skill(result: Simulation) -> Iterator[str]:
    if "skill" not in result:
        return
    skill, even = result["skill"], 1 / result["players"]
    if "baseline" in skill:
        yield _solitaire_skill(skill, is_share(skill["metric"], result["truths"]))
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


def _solitaire_skill(skill: Skill, share: bool) -> str:
    plain = skill["baseline"]
    told = (
        f"{metric_title(skill['metric'])}: {mean(skill, share)} for the {skill['bot']} bot, "
        f"and {mean(plain, share)} for {skill['among']} play."
    )
    pays = skill["mean"] > plain["mean"] and differ(skill, plain, skill["games"])
    return f"Skill pays. {told}" if pays else f"These games do not show that skill pays. {told}"


def _lead(result: Simulation) -> Iterator[str]:
    metrics = result["metrics"]
    if "comeback" in result["truths"] and "lead_changes" in metrics:
        comeback = metrics["comeback"]
        runaway = interval(comeback["mean"], result["games"])[1] < 0.1
        yield (
            f"{'The leader runs away: t' if runaway else 'T'}he winner was behind at halfway in "
            f"{mean(comeback, True)} of games, and the lead changes "
            f"{mean(metrics['lead_changes'])} times a game."
        )


def _choices(result: Simulation) -> Iterator[str]:
    metrics = result["metrics"]
    if "options" in metrics and "decisions" in metrics:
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
    rare = sum(item["games"] < JUDGED_GAMES for item in items)
    if len(items) > rare and not any(item["stands_out"] for item in items):
        yield "No piece stands out as too strong or too weak."
    if rare:
        yield f"{counted(rare, 'piece was', 'pieces were')} chosen too seldom to judge."


def _with_share(item: Impact, players: int) -> str:
    return f"{item['name']} (its choosers win {amount(item['mean'] + 1 / players, item['se'], True)})"
