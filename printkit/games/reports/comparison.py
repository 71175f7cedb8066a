"""The reports of `compare` and `tune`, which set versions of a design side by side."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from printkit.core.errors import counted, shorten
from printkit.core.fields import plain
from printkit.games.analysis.differences import provenance_note, setting
from printkit.games.reports.balance import fairness_line
from printkit.games.reports.sections import (
    ROWS,
    Section,
    amount,
    ends,
    label,
    lineup_note,
    listed,
    mean,
    metric_title,
    points,
    span,
    wins_section,
)
from printkit.games.simulation.comparison import Comparison, Contender, Gap
from printkit.games.simulation.estimates import FEWEST_GAMES, with_interval
from printkit.games.simulation.tuning import FAIR, Tried, Tuning

# The most figures of pieces that the verdict spells out.
_NAMED_PIECES = 5


class _Figure(NamedTuple):
    title: str
    gap: Gap
    is_share: bool


def comparison_sections(result: Comparison) -> list[Section]:
    about = f"Old: {_side(result['old'])} New: {_side(result['new'])}"
    if result["games"]:
        about += f" Games: {result['games']:,} each. Seed: {result['seed']}."
    sections = [Section("Verdict", about, lines=list(_comparison_verdict(result)))]
    items = [
        (label(entry["name"]), entry["component"], *change)
        for kind in ("added", "removed", "changed")
        for entry in result[kind]
        for change in _item_changes(kind, entry)
    ]
    sections += _table("Items", ("", "component", "change", "old", "new"), items)
    keys = [(key, *map(_value, pair)) for key, pair in result["keys"].items()]
    sections += _table("Keys of the design", ("", "old", "new"), keys)
    spreads = [
        (f"{name} with {field} {label(value)}", f"{old:,}", f"{new:,}")
        for name, fields in result["spreads"].items()
        for field, spread in fields.items()
        for value, (old, new) in spread.items()
        if old != new
    ]
    sections += _table("Spreads", ("pieces", "old", "new"), spreads)
    columns = ("", "old", "new", "gap", "give or take", "more than chance")
    if figures := _figures(result):
        sections.append(Section("Figures", "", columns, [_row(figure) for figure in figures]))
    sections += _table("Figures of pieces", columns, [_row(figure) for figure in _piece_figures(result)])
    return sections + list(_wins(result))


def _side(side: Contender) -> str:
    return provenance_note(side) + (
        f" {lineup_note(side['variant'], side['bots'])}" if "bots" in side else ""
    )


def _value(value: Any) -> str:
    if isinstance(value, list):
        return label(json.dumps(value, ensure_ascii=False))
    return "(none)" if value is None else label(plain(value))


def _item_changes(kind: str, entry: Any) -> list[tuple[str, ...]]:
    if kind == "changed":
        return [(field, *map(_value, pair)) for field, pair in entry["fields"].items()]
    copies = f"x {entry['copies']:,}"
    return [(kind, "", copies) if kind == "added" else (kind, copies, "")]


def _table(title: str, columns: tuple[str, ...], rows: list[Any]) -> list[Section]:
    note = f"The first {ROWS} of {len(rows):,}; --json has all." if len(rows) > ROWS else ""
    return [Section(title, note, columns, rows[:ROWS])] if rows else []


def _figures(result: Comparison) -> list[_Figure]:
    figures = [_Figure(f"Wins of seat {seat}", gap, True) for seat, gap in enumerate(result["wins"], 1)]
    for name, gap in result["metrics"].items():
        figures.append(_Figure(metric_title(name, result), gap, name in result["shares"]))
    return figures


def _piece_figures(result: Comparison) -> list[_Figure]:
    """Those that are shown to have moved come first, and then the largest gaps."""
    figures = []
    for items in result["impact"].values():
        for item in items.values():
            name = label(item["name"])
            if "wins" in item:
                figures.append(_Figure(f"Wins of the seats that chose {name}", item["wins"], True))
            figures.append(_Figure(f"Games in which {name} was chosen", item["chosen"], True))
    return sorted(figures, key=lambda figure: (not figure.gap["beyond_chance"], -abs(figure.gap["gap"])))


def _row(figure: _Figure) -> tuple[str, ...]:
    title, gap, share = figure
    error = max(gap["old"]["se"] or 0, gap["new"]["se"] or 0) or gap["margin"]
    return (
        title,
        mean(gap["old"], share),
        mean(gap["new"], share),
        amount(gap["gap"], error, share, sign="+"),
        amount(gap["margin"], error, share),
        "yes" if gap["beyond_chance"] else "not shown",
    )


def _comparison_verdict(result: Comparison) -> Iterator[str]:
    counts = [f"{len(result[kind]):,} {kind}" for kind in ("added", "removed", "changed") if result[kind]]
    keys = f" {counted(len(result['keys']), 'key differs', 'keys differ')}." if result["keys"] else ""
    yield (f"Items: {', '.join(counts)}." if counts else "The items are the same.") + keys
    if not result["games"]:
        yield "No games were played, as that takes rules.engine on both sides."
        return
    if result["games"] < FEWEST_GAMES:
        yield "These are too few games to judge by. Play more, with --games."
        return
    figures, piece_figures = _figures(result), _piece_figures(result)
    moved = [figure for figure in figures if figure.gap["beyond_chance"]]
    moved_pieces = [figure for figure in piece_figures if figure.gap["beyond_chance"]]
    for title, gap, share in moved + moved_pieces[:_NAMED_PIECES]:
        way = "up" if gap["gap"] > 0 else "down"
        yield f"{title}: {way} from {mean(gap['old'], share)} to {mean(gap['new'], share)}."
    if len(moved_pieces) > _NAMED_PIECES:
        yield f"{counted(len(moved_pieces) - _NAMED_PIECES, 'more figure')} of pieces moved."
    if result["old"]["players"] != result["new"]["players"]:
        yield "The sides have different numbers of players, so their wins are not compared."
    if len(moved) + len(moved_pieces) < len(figures) + len(piece_figures):
        which = "any other figure" if moved or moved_pieces else "any figure"
        yield f"{result['games']:,} games cannot tell whether {which} moved.{_hidden_changes(result)}"


def _hidden_changes(result: Comparison) -> str:
    """How large a change in the wins could lie behind the gaps that are within chance."""
    items = [item for component in result["impact"].values() for item in component.values()]
    choosers_wins = [item["wins"] for item in items if "wins" in item]
    bounds = []
    for whose, gaps in (("a seat", result["wins"]), ("a piece's choosers", choosers_wins)):
        sizes = [abs(gap["gap"]) + gap["margin"] for gap in gaps if not gap["beyond_chance"]]
        if any(sizes):
            bounds.append(f"{points(min(1, max(sizes)))} in the wins of {whose}")
    return f" They could hide a change of {listed(bounds)}." if bounds else ""


def _wins(result: Comparison) -> Iterator[Section]:
    shares = [
        (f"Seat {seat}, {side}", with_interval(share, result["games"]))
        for seat, gap in enumerate(result["wins"], 1)
        for side, share in (("old", gap["old"]), ("new", gap["new"]))
    ]
    if shares:
        yield wins_section("Wins by seat", "The line is the even share.", shares, len(result["wins"]))


# What `tune` found.


def tuning_sections(result: Tuning) -> list[Section]:
    about = (
        f"Design: {provenance_note(result)} {lineup_note(result['variant'], result['bots'])} "
        f"Seed: {result['seed']}."
    )
    played = [tried for tried in result["tried"] if "skipped" not in tried]
    rows = [
        (_values(tried), *(_reached(result, tried, name) for name in result["goals"]), f"{tried['games']:,}")
        for tried in played[:ROWS]
    ]
    note = "The nearest first. Those that looked far from the goals got fewer games."
    note += f" The first {ROWS} of {len(played):,}; --json has all." * (len(played) > ROWS)
    titles = ["Wins by seat" if name == FAIR else metric_title(name, result) for name in result["goals"]]
    sections = [
        Section("Verdict", about, lines=list(_tuning_verdict(result))),
        Section("Tried", note, ("", *titles, "games"), rows),
    ]
    if skipped := [tried for tried in result["tried"] if "skipped" in tried]:
        lines = [f"{_values(tried)}: {shorten(tried['skipped'], 300)}" for tried in skipped[:ROWS]]
        sections.append(
            Section("Skipped", f"{counted(len(skipped), 'candidate')} cannot be played.", lines=lines)
        )
    return sections


def _values(tried: Tried) -> str:
    return ", ".join(setting(*pair) for pair in tried["values"].items())


def _reached(result: Tuning, tried: Tried, name: str) -> str:
    if name in tried["metrics"]:
        return mean(tried["metrics"][name], name in result["shares"])
    shares = [share["mean"] for share in tried["wins"]]
    return f"{min(shares):.0%} to {max(shares):.0%}" if name == FAIR and shares else ""


def _tuning_verdict(result: Tuning) -> Iterator[str]:
    best = result["best"]
    yield f"Nearest the goals: {result['line']}"
    fresh = f"in {counted(best['games'], 'fresh game')}"
    for name, goal in result["goals"].items():
        if figure := best["metrics"].get(name):
            share = name in result["shares"]
            margin = f" ({span(*ends(figure, best['games']), figure, share)})" if figure["se"] else ""
            aim = amount(goal, None, share)
            yield f"{metric_title(name, result)}: {mean(figure, share)}{margin} {fresh}, for a goal of {aim}."
        elif name == FAIR and best["wins"]:
            even = amount(1 / len(best["wins"]), None, True)
            yield f"The seats win {_reached(result, best, name)} {fresh}, where an even share is {even}."
            if fairness := result["fairness"]:
                yield fairness_line(fairness, best["wins"], best["games"])
    if result["missed"]:
        yield "Even this is well short of the goals. Try other values."
    if result["close"]:
        yield f"These games cannot tell it from {counted(result['close'], 'other candidate')}."
