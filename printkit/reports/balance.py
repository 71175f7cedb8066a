"""The balance report: a simulation's verdict, and then the figures behind it."""

from collections.abc import Iterator, Mapping
from typing import cast

from printkit.analysis.provenance import provenance_note
from printkit.reports.figures import (
    INTERVAL,
    amount,
    ends,
    lineup_note,
    mean,
    metric_title,
    span,
    wins_section,
)
from printkit.reports.sections import BINS, ROWS, Section, label, percent
from printkit.reports.verdict import verdict_lines
from printkit.simulation.chance import Share, interval
from printkit.simulation.impact import Impact
from printkit.simulation.match import Estimate
from printkit.simulation.runner import Simulation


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
        doubt = span(*interval(figure["mean"], result["games"]), figure, share)
    elif figure["se"]:
        doubt = span(*ends(figure, result["games"]), figure, share)
    else:
        doubt = "" if figure["se"] is None else "never varied"
    return metric_title(name, result), mean(figure, share), doubt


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
