"""The reports of `compare` and `tune`, which set versions of a design side by side."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from printkit.core.errors import counted, shorten
from printkit.core.fields import plain
from printkit.games.analysis.differences import provenance_note, setting
from printkit.games.reports.balance import fairness_line
from printkit.games.reports.cards import effect_with_margin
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
from printkit.games.simulation.goals import FAIR
from printkit.games.simulation.tuning import Tried, Tuning

# The most figures of pieces that the verdict spells out.
_NAMED_PIECES = 5
_SIDES = {(True, False): "the old side only", (False, True): "the new side only", (True, True): "both sides"}


class _Figure(NamedTuple):
    title: str
    gap: Gap
    is_share: bool


def comparison_sections(result: Comparison) -> list[Section]:
    """The report of `compare`."""
    about = f"Old: {_side(result['old'])} New: {_side(result['new'])}"
    if result["games"]:
        about += f" Games: {result['games']:,} each. Seed: {result['seed']}."
    sections = [Section("Verdict", about, lines=list(_comparison_verdict(result)))]
    sections += _table("Items", ("", "component", "change", "old", "new"), _item_rows(result))
    keys = [(key, _value(old), _value(new)) for key, (old, new) in result["keys"].items()]
    sections += _table("Keys of the design", ("", "old", "new"), keys)
    sections += _table("Spreads", ("pieces", "old", "new"), _spread_rows(result))
    columns = ("", "old", "new", "gap", "give or take", "more than chance")
    figures = _figures(result)
    if figures:
        sections.append(Section("Figures", "", columns, [_row(figure) for figure in figures]))
    sections += _table("Figures of pieces", columns, [_row(figure) for figure in _piece_figures(result)])
    return sections + list(_wins(result))


def _side(side: Contender) -> str:
    if "bots" not in side:
        return provenance_note(side)
    return f"{provenance_note(side)} {lineup_note(side['variant'], side['bots'])}"


def _value(value: Any) -> str:
    if isinstance(value, list):
        return label(json.dumps(value, ensure_ascii=False))
    return "(none)" if value is None else label(plain(value))


def _item_rows(result: Comparison) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = []
    for entry in result["added"]:
        rows.append((label(entry["name"]), entry["component"], "added", "", f"x {entry['copies']:,}"))
    for entry in result["removed"]:
        rows.append((label(entry["name"]), entry["component"], "removed", f"x {entry['copies']:,}", ""))
    for entry in result["changed"]:
        for field, (old, new) in entry["fields"].items():
            rows.append((label(entry["name"]), entry["component"], field, _value(old), _value(new)))
    return rows


def _spread_rows(result: Comparison) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = []
    for name, fields in result["spreads"].items():
        for field, spread in fields.items():
            for value, (old, new) in spread.items():
                if old != new:
                    rows.append((f"{name} with {field} {label(value)}", f"{old:,}", f"{new:,}"))
    return rows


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
            if "effect" in item:
                title = f"Effect of {name} on its seat's {result['effects_on']}"
                figures.append(_Figure(title, item["effect"], result["effects_on"] == "wins"))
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
    figures = _figures(result)
    piece_figures = _piece_figures(result)
    moved = [figure for figure in figures if figure.gap["beyond_chance"]]
    moved_pieces = [figure for figure in piece_figures if figure.gap["beyond_chance"]]
    for title, gap, share in moved + moved_pieces[:_NAMED_PIECES]:
        way = "up" if gap["gap"] > 0 else "down"
        yield f"{title}: {way} from {mean(gap['old'], share)} to {mean(gap['new'], share)}."
    if len(moved_pieces) > _NAMED_PIECES:
        yield f"{counted(len(moved_pieces) - _NAMED_PIECES, 'more figure')} of pieces moved."
    yield from _standing_out(result)
    if result["old"]["players"] != result["new"]["players"]:
        yield "The sides have different numbers of players, so their wins are not compared."
    if len(moved) + len(moved_pieces) < len(figures) + len(piece_figures):
        which = "any other figure" if moved or moved_pieces else "any figure"
        yield f"{result['games']:,} games cannot tell whether {which} moved.{_hidden_changes(result)}"


def _standing_out(result: Comparison) -> Iterator[str]:
    names: dict[tuple[bool, ...], list[str]] = defaultdict(list)
    for items in result["impact"].values():
        for item in items.values():
            names[tuple(item["stands_out"])].append(label(item["name"]))
    for sides, words in _SIDES.items():
        if names[sides]:
            yield f"Shown to stand out on {words}: {listed(names[sides])}."


def _hidden_changes(result: Comparison) -> str:
    """How large a change in the wins could lie behind the gaps that are within chance."""
    choosers_wins = []
    for items in result["impact"].values():
        choosers_wins += [item["wins"] for item in items.values() if "wins" in item]
    bounds = []
    for whose, gaps in (("a seat", result["wins"]), ("a piece's choosers", choosers_wins)):
        sizes = [abs(gap["gap"]) + gap["margin"] for gap in gaps if not gap["beyond_chance"]]
        if any(sizes):
            bounds.append(f"{points(min(1, max(sizes)))} in the wins of {whose}")
    return f" They could hide a change of {listed(bounds)}." if bounds else ""


def _wins(result: Comparison) -> Iterator[Section]:
    shares = []
    for seat, gap in enumerate(result["wins"], 1):
        shares.append((f"Seat {seat}, old", with_interval(gap["old"], result["games"])))
        shares.append((f"Seat {seat}, new", with_interval(gap["new"], result["games"])))
    if shares:
        yield wins_section("Wins by seat", "The line is the even share.", shares, len(result["wins"]))


# What `tune` found.


def tuning_sections(result: Tuning) -> list[Section]:
    """The report of `tune`."""
    about = (
        f"Design: {provenance_note(result)} {lineup_note(result['variant'], result['bots'])} "
        f"Seed: {result['seed']}."
    )
    played = [tried for tried in result["tried"] if "skipped" not in tried]
    rows = []
    for tried in played[:ROWS]:
        reached = [_reached(result, tried, name) for name in result["goals"]]
        rows.append((_values(tried), *reached, f"{tried['games']:,}"))
    note = "The nearest first. Those that looked far from the goals got fewer games."
    if len(played) > ROWS:
        note += f" The first {ROWS} of {len(played):,}; --json has all."
    titles = [_goal_title(result, name) for name in result["goals"]]
    sections = [
        Section("Verdict", about, lines=list(_tuning_verdict(result))),
        Section("Tried", note, ("", *titles, "games"), rows),
    ]
    skipped = [tried for tried in result["tried"] if "skipped" in tried]
    if skipped:
        lines = [f"{_values(tried)}: {shorten(tried['skipped'], 300)}" for tried in skipped[:ROWS]]
        sections.append(
            Section("Skipped", f"{counted(len(skipped), 'candidate')} cannot be played.", lines=lines)
        )
    return sections


def _goal_title(result: Tuning, name: str) -> str:
    if name in result["best"]["cards"]:
        return label(result["best"]["cards"][name]["name"])
    return "Wins by seat" if name == FAIR else metric_title(name, result)


def _values(tried: Tried) -> str:
    return ", ".join(setting(*pair) for pair in tried["values"].items())


def _reached(result: Tuning, tried: Tried, name: str) -> str:
    if name in tried["metrics"]:
        return mean(tried["metrics"][name], name in result["shares"])
    if name in tried["cards"]:
        card = tried["cards"][name]
        effect = effect_with_margin(card["effect"], result["effects_on"])
        return f"taken {card['taken'] / tried['games']:.2f} times a game, effect {effect}"
    shares = [share["mean"] for share in tried["wins"]]
    return f"{min(shares):.0%} to {max(shares):.0%}" if name == FAIR and shares else ""


def _tuning_verdict(result: Tuning) -> Iterator[str]:
    best = result["best"]
    yield f"Nearest the goals: {result['line']}"
    fresh = f"in {counted(best['games'], 'fresh game')}"
    for name, goal in result["goals"].items():
        figure = best["metrics"].get(name)
        if name in best["cards"]:
            card = best["cards"][name]
            state = "still stands out" if card["stands_out"] else "is not shown to stand out"
            yield f"{card['name']} {state} {fresh}: {_reached(result, best, name)}."
        elif figure:
            share = name in result["shares"]
            margin = f" ({span(*ends(figure, best['games']), figure, share)})" if figure["se"] else ""
            aim = amount(goal, None, share)
            yield f"{metric_title(name, result)}: {mean(figure, share)}{margin} {fresh}, for a goal of {aim}."
        elif name == FAIR and best["wins"]:
            even = amount(1 / len(best["wins"]), None, True)
            yield f"The seats win {_reached(result, best, name)} {fresh}, where an even share is {even}."
            if result["fairness"]:
                yield fairness_line(result["fairness"], best["wins"], best["games"])
    if result["missed"]:
        yield "Even this is well short of the goals. Try other values."
    if result["close"]:
        yield f"These games cannot tell it from {counted(result['close'], 'other candidate')}."
