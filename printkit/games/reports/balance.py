"""The report of `simulate`: a verdict in sentences, and the figures behind it."""

import math
from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import cast

from printkit.core.errors import counted
from printkit.games.analysis.differences import provenance_note
from printkit.games.reports.sections import (
    BINS,
    INTERVAL,
    ROWS,
    Section,
    amount,
    ends,
    label,
    lineup_note,
    listed,
    mean,
    metric_title,
    percent,
    points,
    span,
    wins_section,
)
from printkit.games.simulation.balance import JUDGED_GAMES, Fairness, Impact, hidden_impact, widest_lead
from printkit.games.simulation.estimates import FEWEST_GAMES, Estimate, Share, differ, interval
from printkit.games.simulation.simulating import Simulation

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
    margin = points(widest_lead(fairness))
    if fairness["verdict"] == "fair":
        return f"The seats look fair: each is within {margin} of an even share of the wins."
    lean = _lean(fairness, wins)
    if fairness["verdict"] == "unfair":
        return f"The game {lean}."
    if lean and games >= FEWEST_GAMES:
        return (
            f"The game {lean}. These games cannot tell whether that is slight, or as much as {margin}. "
            "Play more, with --games."
        )
    return (
        f"These games cannot tell whether the seats are fair: {counted(games, 'game')} could hide a lead "
        f"of {margin}. Play more, with --games."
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


# The balance report: a simulation's verdict, and then the figures behind it.


def simulation_sections(result: Simulation, spreads: bool = True) -> list[Section]:
    about = (
        f"Design: {provenance_note(result)} {lineup_note(result['variant'], result['bots'])} "
        f"Games: {result['games']:,}. Seed: {result['seed']}."
    )
    sections = [Section("Verdict", about, lines=verdict_lines(result)), *_wins(result)]
    if result["metrics"]:
        rows = [_metric(name, figure, result) for name, figure in result["metrics"].items()]
        sections.append(Section("Averages", "", ("", "mean", INTERVAL), rows))
    sections += (_impact(name, items, result["players"]) for name, items in result["impact"].items())
    if spreads:
        sections += (
            _histogram(metric_title(name, result), counts)
            for name, counts in result["spreads"].items()
            if len(counts) > 1
        )
    return sections


def _even(players: int) -> str:
    return f"The line is the even share, {amount(1 / players, None, True)}."


def _wins(result: Simulation) -> Iterator[Section]:
    players, bots = result["players"], result["bots"]
    if wins := result["wins"]:
        names = [f"Seat {seat}{f', {bot}' * (len(set(bots)) > 1)}" for seat, bot in enumerate(bots, 1)]
        note = f"{_even(players)} A tie is split between its winners."
        yield wins_section("Wins by seat", note, list(zip(names, wins, strict=True)), players)
    if (skill := result.get("skill")) and "low" in skill:
        note = f"{_even(players)} The other seats have {skill['among']}, and the bots change seats each game."
        yield wins_section("Skill", note, [(skill["bot"], cast(Share, skill))], players)


def _metric(name: str, figure: Estimate, result: Simulation) -> tuple[str, str, str]:
    share = name in result["shares"]
    if name in result["truths"]:
        margin = span(*interval(figure["mean"], result["games"]), figure, share)
    elif figure["se"]:
        margin = span(*ends(figure, result["games"]), figure, share)
    else:
        margin = "" if figure["se"] is None else "never varied"
    return metric_title(name, result), mean(figure, share), margin


def _impact(component: str, found: Mapping[str, Impact], players: int) -> Section:
    items, note = list(found.values()), _even(players)
    if len(items) > ROWS:
        note += f" The {ROWS} furthest from it, of {len(items):,}; --json has all."
        items = sorted(items, key=lambda item: (not item["stands_out"], -abs(item["mean"])))[:ROWS]
    items.sort(key=lambda item: -item["mean"])
    shares: list[tuple[str, Share]] = []
    for item in items:
        share: Estimate = {"mean": min(1, max(0, item["mean"] + 1 / players)), "se": item["se"]}
        low, high = ends(share, item["games"]) if item["se"] else interval(share["mean"], item["games"])
        flag = (" (strong)" if item["mean"] > 0 else " (weak)") * item["stands_out"]
        shares.append((label(item["name"]) + flag, {**share, "low": max(0, low), "high": min(1, high)}))
    section = wins_section(f"Wins of the seats that chose each of the {component}", note, shares, players)
    rows = [(*row, f"{item['games']:,}") for row, item in zip(section.rows, items, strict=True)]
    return section._replace(columns=(*section.columns, "games"), rows=rows)


def _histogram(title: str, spread: Mapping[str, int]) -> Section:
    counts = {int(value): count for value, count in spread.items()}
    least, most, games = min(counts), max(counts), sum(counts.values())
    width = (most - least) // BINS + 1
    bins = [0] * ((most - least) // width + 1)
    for value, count in counts.items():
        bins[(value - least) // width] += count
    starts = range(least, most + 1, width)
    labels = [str(start) if width == 1 else f"{start}–{start + width - 1}" for start in starts]
    rows = [(label, percent(count / games)) for label, count in zip(labels, bins, strict=True)]
    shares = [(count / games,) for count in bins]
    return Section(title, "", (title.lower(), "share of games"), rows, "columns", shares)
