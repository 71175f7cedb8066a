"""Two designs side by side."""

import json
from collections.abc import Iterator
from typing import Any

from printkit.analysis.provenance import provenance_note
from printkit.errors import counted
from printkit.reports.figures import amount, is_share, lineup_note, mean, metric_title, wins_section
from printkit.reports.sections import ROWS, Section, label
from printkit.simulation.chance import FEWEST_GAMES, with_interval
from printkit.simulation.comparison import Comparison, Contender, Gap
from printkit.values.fields import plain


def comparison_sections(result: Comparison) -> list[Section]:
    about = f"Old: {_side(result['old'])} New: {_side(result['new'])}"
    if result["games"]:
        about += f" Games: {result['games']:,} each. Seed: {result['seed']}."
    sections = [Section("Verdict", about, lines=list(_verdict(result)))]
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
    if figures := _figures(result):
        rows = [
            (title, mean(gap["old"], share), mean(gap["new"], share), _gap(gap, share), _yes(gap))
            for title, gap, share in figures
        ]
        sections.append(Section("Figures", "", ("", "old", "new", "gap", "more than chance"), rows))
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


def _figures(result: Comparison) -> list[tuple[str, Gap, bool]]:
    """Each with its title, and whether it is a share."""
    return [(f"Wins of seat {seat}", gap, True) for seat, gap in enumerate(result["wins"], 1)] + [
        (metric_title(name), gap, is_share(name, result["truths"])) for name, gap in result["metrics"].items()
    ]


def _gap(gap: Gap, share: bool) -> str:
    return amount(gap["gap"], max(gap["old"]["se"] or 0, gap["new"]["se"] or 0), share, sign="+")


def _yes(gap: Gap) -> str:
    return "yes" if gap["beyond_chance"] else "no"


def _verdict(result: Comparison) -> Iterator[str]:
    counts = [f"{len(result[kind]):,} {kind}" for kind in ("added", "removed", "changed") if result[kind]]
    keys = f" {counted(len(result['keys']), 'key differs', 'keys differ')}." if result["keys"] else ""
    yield (f"Items: {', '.join(counts)}." if counts else "The items are the same.") + keys
    if not result["games"]:
        yield "No games were played, as that takes rules.engine on both sides."
        return
    moved = [figure for figure in _figures(result) if figure[1]["beyond_chance"]]
    for title, gap, share in moved:
        way = "up" if gap["gap"] > 0 else "down"
        yield f"{title}: {way} from {mean(gap['old'], share)} to {mean(gap['new'], share)}."
    if result["games"] < FEWEST_GAMES:
        yield "These are too few games to judge by. Play more, with --games."
    elif len(moved) < len(_figures(result)):
        which = "No other figure" if moved else "No figure"
        yield f"{which} moved by more than chance can explain in {result['games']:,} games."


def _wins(result: Comparison) -> Iterator[Section]:
    shares = [
        (f"Seat {seat}, {side}", with_interval(share, result["games"]))
        for seat, gap in enumerate(result["wins"], 1)
        for side, share in (("old", gap["old"]), ("new", gap["new"]))
    ]
    if shares:
        yield wins_section("Wins by seat", "The line is the even share.", shares, len(result["wins"]))
