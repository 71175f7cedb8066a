"""The report of `simulate`: a verdict in sentences, and the figures behind it."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from itertools import accumulate

from printkit.core.errors import counted
from printkit.games.analysis.differences import provenance_note
from printkit.games.reports.bots import bot_lines, bot_sections, skill_lines
from printkit.games.reports.cards import card_lines, card_sections
from printkit.games.reports.sections import (
    BINS,
    INTERVAL,
    Section,
    amount,
    ends,
    lineup_note,
    listed,
    mean,
    metric_title,
    percent,
    points,
    span,
    wins_section,
)
from printkit.games.simulation.balance import Fairness, widest_lead
from printkit.games.simulation.estimates import FEWEST_GAMES, Estimate, Share, differ, interval
from printkit.games.simulation.simulating import Simulation

_FEW_OPTIONS = 1.5


def verdict_lines(result: Simulation) -> list[str]:
    """What a simulation found, in sentences. None claims more than its games can show."""
    games = result["games"]
    if games < FEWEST_GAMES:
        too_few = f"{counted(games, 'game is', 'games are')} too few to judge by. Play more, with --games."
        return [too_few, *skill_lines(result)]
    topics = [_scores, _fairness, _solitaire, card_lines, _unused, _length, skill_lines, _lead, _choices]
    if len(set(result["bots"])) > 1:
        # Who leads, and with which cards, then says more of the bots than of the game.
        topics = [_scores, _fairness, _length, skill_lines, _choices, _unused]
    lines: list[str] = []
    for topic in [*topics, bot_lines]:
        lines += topic(result)
    return lines


def _seat_scores(result: Simulation) -> list[Estimate]:
    """Empty unless the game is played for points, between seats that score apart."""
    names = [f"score_{seat}" for seat in range(1, result["players"] + 1)]
    if result["play_for"] != "points" or len(names) < 2 or _together(result):
        return []
    return [result["metrics"][name] for name in names if name in result["metrics"]]


def _scores(result: Simulation) -> Iterator[str]:
    scores = _seat_scores(result)
    if not scores:
        return
    each = [f"{mean(score)} for seat {seat}" for seat, score in enumerate(scores, 1)]
    yield f"The mean score is {listed(each, most=8)}."
    if len(set(result["bots"])) > 1:
        return
    best = max(scores, key=lambda score: score["mean"])
    worst = min(scores, key=lambda score: score["mean"])
    # Seats' scores may be tied together, as where one wins what the other loses, so their errors are added.
    pooled: Estimate = {"mean": best["mean"], "se": (best["se"] or 0) + (worst["se"] or 0)}
    if differ(pooled, {"mean": worst["mean"], "se": 0}, result["games"], math.comb(len(scores), 2)):
        first = scores.index(best) + 1
        last = scores.index(worst) + 1
        yield f"Seat {first} scores more than seat {last}, and not by chance."
    else:
        yield "These games do not show that any seat scores more than another."


def _fairness(result: Simulation) -> Iterator[str]:
    wins = result["wins"]
    bots = result["bots"]
    if len(wins) < 2 or _seat_scores(result):
        return
    if _together(result):
        yield "In every game, all the seats had the same result."
        return
    if result["fairness"]:
        yield fairness_line(result["fairness"], wins, result["games"])
        return
    best = max(range(len(wins)), key=lambda seat: wins[seat]["mean"])
    yield (
        f"Seat {best + 1} ({bots[best]}) won most, with {mean(wins[best], True)} of the wins. "
        "The seats have different bots, so these games do not tell whether the seats are fair, "
        "or the pieces."
    )


def fairness_line(fairness: Fairness, wins: list[Share], games: int) -> str:
    """The verdict on the seats, in words."""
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
    best = means.index(max(means))
    worst = means.index(min(means))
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
    wins = result["wins"]
    for share in wins:
        if not math.isclose(share["mean"], 1 / len(wins)) or (share["se"] or 0) > 1e-9:
            return False
    return len(wins) > 1


def _solitaire(result: Simulation) -> Iterator[str]:
    score = result["metrics"].get("score_1")
    if score and (not result["wins"] or _together(result)):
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
    for unit in ("rounds", "turns", "decisions"):
        if unit in metrics:
            yield _length_line(unit, mean(metrics[unit]), result["spreads"].get(unit, {}))
            break
    if _engine_has(result, "tie") and not _together(result):
        ties = metrics["tie"]
        yield f"{mean(ties, True)} of games end in a shared win." if ties["mean"] else "No game was tied."


def _length_line(unit: str, length: str, spread: Mapping[str, int]) -> str:
    unit = unit.removesuffix("s") if length == "1" else unit
    if len(spread) < 2:
        return f"A game takes {length} {unit}."
    least = _quantile(spread, 0.05)
    most = _quantile(spread, 0.95)
    usual = least if least == most else f"{least} to {most}"
    return f"A game takes {length} {unit} on average, and nine in ten take {usual}."


def _quantile(spread: Mapping[str, int], share: float) -> str:
    sums = list(accumulate(spread.values()))
    return list(spread)[bisect_left(sums, share * sums[-1])]


def _engine_has(result: Simulation, *names: str) -> bool:
    """A designer's own metric of the same name may mean something else."""
    return all(name in result["titles"] for name in names)


def _lead(result: Simulation) -> Iterator[str]:
    metrics = result["metrics"]
    if _engine_has(result, "comeback", "lead_changes"):
        comeback = metrics["comeback"]
        is_runaway = interval(comeback["mean"], result["games"])[1] < 0.1
        opening = "The leader runs away: the" if is_runaway else "The"
        yield (
            f"{opening} winner was behind at halfway in {mean(comeback, True)} of games, "
            f"and the lead changes {mean(metrics['lead_changes'])} times a game."
        )


def _choices(result: Simulation) -> Iterator[str]:
    metrics = result["metrics"]
    if _engine_has(result, "options", "decisions"):
        if not metrics["decisions"]["mean"]:
            yield "Nobody ever has a choice to make."
        else:
            few = "There is little to choose: a" if metrics["options"]["mean"] < _FEW_OPTIONS else "A"
            yield f"{few} decision has {mean(metrics['options'])} options on average."
    names = []
    for entry in result.get("never_taken", ()):
        names.append(f"{entry['option']} (offered {entry['offered']:,} times)")
    if names:
        yield f"The search bot never took {listed(names)}."


def _unused(result: Simulation) -> Iterator[str]:
    games = counted(result["games"], "game")
    never_offered = [item["name"] for item in result["unused"] if not item["offered"]]
    never_chosen = [item["name"] for item in result["unused"] if item["offered"]]
    if never_offered:
        yield f"Never offered to any seat in {games}: {listed(never_offered)}."
    if never_chosen:
        yield f"Offered, but never chosen in {games}: {listed(never_chosen)}."


def simulation_sections(result: Simulation, is_page: bool = True) -> list[Section]:
    """What to try next, the verdict, and the figures behind it. A page has room for more of them."""
    about = (
        f"Design: {provenance_note(result)} {lineup_note(result['variant'], result['bots'])} "
        f"Games: {result['games']:,}. Seed: {result['seed']}."
    )
    sections = [*_next_steps(result), Section("Verdict", about, lines=verdict_lines(result))]
    is_about_points = result["play_for"] == "points"
    sections += _averages(result) + _wins(result) if is_about_points else _wins(result) + _averages(result)
    sections += bot_sections(result)
    sections += card_sections(result, is_page)
    for name, counts in result["spreads"].items():
        if is_page and len(counts) > 1:
            sections.append(_histogram(metric_title(name, result), counts))
    return sections


def _next_steps(result: Simulation) -> list[Section]:
    steps = result["suggestions"]
    if not steps:
        return []
    note = f"By the play of {result['bots'][0]} bots. Run these in the design's folder; they change no file."
    lines = [step["why"] for step in steps]
    return [Section("Try next", note, lines=lines, commands=[step["command"] for step in steps])]


def _wins(result: Simulation) -> list[Section]:
    if not result["wins"]:
        return []
    players = result["players"]
    is_mixed = len(set(result["bots"])) > 1
    shares = []
    for seat, (bot, share) in enumerate(zip(result["bots"], result["wins"], strict=True), 1):
        shares.append((f"Seat {seat}, {bot}" if is_mixed else f"Seat {seat}", share))
    note = (
        f"The line is the even share, {amount(1 / players, None, True)}. A tie is split between its winners."
    )
    return [wins_section("Wins by seat", note, shares, players)]


def _averages(result: Simulation) -> list[Section]:
    rows = [_metric(name, figure, result) for name, figure in result["metrics"].items()]
    return [Section("Averages", "", ("", "mean", INTERVAL), rows)] if rows else []


def _metric(name: str, figure: Estimate, result: Simulation) -> tuple[str, str, str]:
    share = name in result["shares"]
    if name in result["truths"]:
        margin = span(*interval(figure["mean"], result["games"]), figure, share)
    elif figure["se"]:
        margin = span(*ends(figure, result["games"]), figure, share)
    else:
        margin = "" if figure["se"] is None else "never varied"
    return metric_title(name, result), mean(figure, share), margin


def _histogram(title: str, spread: Mapping[str, int]) -> Section:
    counts = {int(value): count for value, count in spread.items()}
    least = min(counts)
    games = sum(counts.values())
    width = (max(counts) - least) // BINS + 1
    bins = [0] * ((max(counts) - least) // width + 1)
    for value, count in counts.items():
        bins[(value - least) // width] += count
    rows = []
    shares = []
    for place, count in enumerate(bins):
        start = least + place * width
        name = str(start) if width == 1 else f"{start}–{start + width - 1}"
        rows.append((name, percent(count / games)))
        shares.append((count / games,))
    return Section(title, "", (title.lower(), "share of games"), rows, "columns", shares)
