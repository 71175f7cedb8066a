"""Results as titled tables. The terminal and the HTML report show the same ones."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from printkit.analysis.edges import EdgeStats
from printkit.analysis.stats import ComponentStats, Stats
from printkit.errors import shorten
from printkit.simulation.match import Estimate
from printkit.simulation.runner import Simulation

_ROWS = 30
_COLUMNS = 16
_BINS = 40


class Section(NamedTuple):
    """With no columns it is a heading. The first cell of a row names it.

    `values` go with the rows: a bar's length and its error, the height of each series' column,
    or the shade of each cell.
    """

    title: str
    note: str = ""
    columns: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    chart: Literal["", "bars", "columns", "shades"] = ""
    values: Sequence[Sequence[float]] = ()


def percent(share: float) -> str:
    """A chance that is not quite nil or certain never shows as either."""
    if 0 < share < 0.00005:
        return f"{share * 100:.1g}%" if share >= 1e-6 else "<0.0001%"
    return ">99.99%" if 0.99995 <= share < 1 else f"{share:.2%}"


def _rounded(number: float) -> str:
    """To four digits, but with no exponent for a large number, and with all its units."""
    return f"{number:,.0f}" if abs(number) >= 1000 else f"{number:.4g}"


def _label(value: str) -> str:
    return shorten(value, 40) or "(empty)"


def _counts(
    title: str, name: str, counts: Mapping[str, int], unit: str = "pieces", note: str = ""
) -> Section:
    total, shown = sum(counts.values()), list(counts.items())
    if len(shown) > _ROWS:
        shown = sorted(shown, key=lambda entry: -entry[1])[:_ROWS]
        note = f"{note} The commonest {_ROWS} of {len(counts):,} values.".strip()
    rows = [(_label(value), f"{count:,}", percent(count / total)) for value, count in shown]
    return Section(title, note, (name, unit, "share"), rows, "bars", [(count, 0) for _, count in shown])


def _grid(title: str, note: str, corner: str, counts: Mapping[str, Mapping[str, int]]) -> Section:
    across = list(next(iter(counts.values())))
    if len(counts) > _ROWS or len(across) > _COLUMNS:
        note = f"{note} Only the first {_ROWS} rows and {_COLUMNS} columns are shown; --json has all.".strip()
    down, across = list(counts)[:_ROWS], across[:_COLUMNS]
    values = [[counts[row][column] for column in across] for row in down]
    rows = [(_label(row), *(f"{count:,}" for count in line)) for row, line in zip(down, values, strict=True)]
    return Section(title, note, (corner, *map(_label, across)), rows, "shades", values)


def stats_sections(result: "Stats") -> list[Section]:
    return [section for name, part in result["components"].items() for section in _component(name, part)]


def _component(name: str, part: "ComponentStats") -> Iterator[Section]:
    yield Section(name, f"Pieces: {part['pieces']:,}. Distinct: {part['distinct']:,}.")
    even, named = [], False
    for field, counts in part["fields"].items():
        span = part["numbers"].get(field)
        note = ""
        if span:
            note = f"From {span['least']:,.15g} to {span['most']:,.15g}, mean {_rounded(span['mean'])}."
        unique = len(counts) == part["distinct"]
        # Every text that differs by item has the same spread, so the first stands for all.
        if unique and (len(set(counts.values())) == 1 or (named and not span)):
            even.append((field, f"{len(counts):,}", note.rstrip(".").lower()))
        else:
            named = named or (unique and not span)
            yield _counts(f"By {field}", field, counts, note=note)
    if even:
        yield Section("Different on every item", "", ("field", "values", ""), even)
    if "faces" in part:
        yield _counts("Faces of one die", "face", part["faces"], "sides")
    if "by" in part:
        down, across = part["by"]["fields"]
        yield _grid(f"By {down} and {across}", "", f"{down} \\ {across}", part["by"]["counts"])
    if "edges" in part:
        yield from _edges(part["edges"])


def _edges(edges: "EdgeStats") -> Iterator[Section]:
    yield _counts("Edge colours", "colour", edges["spots"], "spots")
    yield _grid("Neighbours", "The column's colour follows the row's, clockwise.", "", edges["next"])
    if any(any(row.values()) for row in edges["opposite"].values()):
        yield _grid("Opposites", "", "", edges["opposite"])
    twins = "; ".join(shorten(" = ".join(ids)) for ids in edges["duplicates"][:5])
    rows = [
        ("mirror pairs", f"{edges['mirror_pairs']:,}"),
        ("own mirror images", f"{edges['self_mirrored']:,}"),
        ("duplicates up to rotation", f"{sum(len(ids) - 1 for ids in edges['duplicates']):,}"),
    ]
    yield Section("Symmetry", f"The same when turned: {twins}." if twins else "", ("", "items"), rows)
    fits = [
        (
            fixed,
            f"{fit['least']:,}" + (f" to {fit['most']:,}" if fit["most"] > fit["least"] else ""),
            percent(fit["fillable"]),
            f"{fit['most_if_repeated']:,}" if fixed != "1" else "",
        )
        for fixed, fit in edges["fits"].items()
    ]
    yield Section(
        "Cards that fit a hole",
        "The fixed edges are side by side. Fillable is the share of their colourings that any card fits.",
        ("fixed edges", "cards", "fillable", "most if a colour repeats"),
        fits,
        "bars",
        [(fit["mean"], 0) for fit in edges["fits"].values()],
    )


def odds_sections(result: Mapping[str, Any]) -> list[Section]:
    if "draw" in result:
        title, name = f"Drawing {result['draw']:,} of {result['pieces']:,} {result['component']}", "matching"
        note = (
            f"{result['matching']:,} match {shorten(result['where'], 200)}. "
            f"A draw holds {_rounded(result['expected'])} of them on average."
        )
        sections = []
    else:
        title, name, note = "Chance of each total", "total", "Each assumes best play for that aim alone."
        figures = [
            (key.replace("_", " "), percent(value) if key.endswith("chance") else f"{value:.4f}")
            for key, value in result.items()
            if isinstance(value, float)
        ]
        sections = [Section("With best play", "", ("", "value"), figures)] if figures else []
    exactly, at_least = result.get("exactly", {}), result.get("at_least", {})
    keys = [key for key in exactly if key in at_least]
    if len(keys) > _BINS:
        keys = [key for key in keys if exactly[key] >= 1e-6] or keys[:1]
        note += " Those rarer than one in a million are left out."
    values = [(exactly[key], at_least[key]) for key in keys]
    rows = [(key, *map(percent, pair)) for key, pair in zip(keys, values, strict=True)]
    if keys:
        sections.append(Section(title, note, (name, "exactly", "at least"), rows, "columns", values))
    return sections


def _figure(figure: "Estimate", scale: float = 1, unit: str = "") -> tuple[str, str]:
    """The mean, to the second digit of its error."""
    mean, error = figure["mean"] * scale, (figure["se"] or 0) * scale
    if not error:
        return f"{_rounded(mean)}{unit}", "n/a" if figure["se"] is None else f"0{unit}"
    digits = max(0, 1 - math.floor(math.log10(max(error, 1e-9))))
    return f"{mean:.{digits}f}{unit}", f"{error:.{digits}f}{unit}"


def simulation_sections(result: "Simulation", spreads: bool = True) -> list[Section]:
    games, bots = result["games"], ", ".join(dict.fromkeys(result["bots"]))
    about = f"Games: {games:,}. Players: {result['players']}. Bots: {bots}. Seed: {result['seed']}."
    sections = [Section(f"Variant: {result['variant']}", about)]
    if wins := result["wins"]:
        rows = [
            (str(seat + 1), result["bots"][seat], *_figure(share, 100, "%"))
            for seat, share in enumerate(wins)
        ]
        note = f"A tie is split between its winners. An even share is {1 / len(wins):.1%}."
        bars = [(share["mean"], share["se"] or 0) for share in wins]
        sections.append(
            Section("Wins by seat", note, ("seat", "bot", "share", "std error"), rows, "bars", bars)
        )
    metrics = [(name, *_figure(value)) for name, value in result["metrics"].items()]
    sections.append(Section("Metrics", "Means over games.", ("metric", "mean", "std error"), metrics))
    if spreads:
        varied = ((name, counts) for name, counts in result["spreads"].items() if len(counts) > 1)
        sections += (_histogram(name, counts, games) for name, counts in varied)
    return sections


def _histogram(name: str, spread: Mapping[str, int], games: int) -> Section:
    counts = {int(value): count for value, count in spread.items()}
    least, most = min(counts), max(counts)
    width = (most - least) // _BINS + 1
    bins = [0] * ((most - least) // width + 1)
    for value, count in counts.items():
        bins[(value - least) // width] += count
    starts = range(least, most + 1, width)
    labels = [str(start) if width == 1 else f"{start}–{start + width - 1}" for start in starts]
    rows = [(label, percent(count / games)) for label, count in zip(labels, bins, strict=True)]
    shares = [(count / games,) for count in bins]
    return Section(f"Spread of {name}", "", (name, "share of games"), rows, "columns", shares)
