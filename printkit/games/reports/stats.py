"""The reports of `stats` and `odds`."""

from collections.abc import Iterator, Mapping
from typing import Any

from printkit.core.errors import shorten
from printkit.games.analysis.stats import ComponentStats, EdgeStats, Stats, telling_fields
from printkit.games.reports.sections import BINS, ROWS, Section, label, percent, rounded

_COLUMNS = 16


def _counts(
    title: str, name: str, counts: Mapping[str, int], unit: str = "pieces", note: str = ""
) -> Section:
    total = sum(counts.values())
    shown = list(counts.items())
    if len(shown) > ROWS:
        shown = sorted(shown, key=lambda entry: -entry[1])[:ROWS]
        note = f"{note} The commonest {ROWS} of {len(counts):,} values.".strip()
    rows = [(label(value), f"{count:,}", percent(count / total)) for value, count in shown]
    return Section(title, note, (name, unit, "share"), rows, "bars", [(count,) for _, count in shown])


def _grid(title: str, note: str, corner: str, counts: Mapping[str, Mapping[str, int]]) -> Section:
    across = list(next(iter(counts.values())))
    if len(counts) > ROWS or len(across) > _COLUMNS:
        note = f"{note} Only the first {ROWS} rows and {_COLUMNS} columns are shown; --json has all.".strip()
    down = list(counts)[:ROWS]
    across = across[:_COLUMNS]
    values = []
    rows = []
    for row in down:
        line = [counts[row][column] for column in across]
        values.append(line)
        rows.append((label(row), *(f"{count:,}" for count in line)))
    return Section(title, note, (corner, *map(label, across)), rows, "shades", values)


def stats_sections(result: Stats) -> list[Section]:
    """The report of `stats`."""
    sections: list[Section] = []
    for name, part in result["components"].items():
        sections += _component(name, part)
    return sections


def _component(name: str, part: ComponentStats) -> Iterator[Section]:
    yield Section(name, f"Pieces: {part['pieces']:,}. Distinct: {part['distinct']:,}.")
    even = []
    named = False
    for field in telling_fields(part):
        counts = part["fields"][field]
        span = part["numbers"].get(field)
        note = ""
        if span:
            note = f"From {span['least']:,.15g} to {span['most']:,.15g}, mean {rounded(span['mean'])}."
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


def _edges(edges: EdgeStats) -> Iterator[Section]:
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
    fits = []
    for fixed, fit in edges["fits"].items():
        cards = f"{fit['least']:,}"
        if fit["most"] > fit["least"]:
            cards += f" to {fit['most']:,}"
        repeated = "" if fixed == "1" else f"{fit['most_if_repeated']:,}"
        fits.append((fixed, cards, percent(fit["fillable"]), repeated))
    yield Section(
        "Cards that fit a hole",
        "The fixed edges are side by side. Fillable is the share of their colourings that any card fits.",
        ("fixed edges", "cards", "fillable", "most if a colour repeats"),
        fits,
        "bars",
        [(fit["mean"],) for fit in edges["fits"].values()],
    )


# What `odds` found, as tables.


def odds_sections(result: Mapping[str, Any]) -> list[Section]:
    """The report of `odds`."""
    is_asked = {"draw", "roll"} & result.keys() and {"needs", "where", "sum"} & result.keys()
    return list(_question(result) if is_asked else _position(result))


def _question(result: Mapping[str, Any]) -> Iterator[Section]:
    if "needs" in result:
        unit = "faces" if "roll" in result else "pieces"
        rows = [(shorten(need["need"], 100), f"{need['matching']:,}") for need in result["needs"]]
        yield Section("Needs", "", ("need", f"{unit} that match"), rows)
        chances = result.get("chances") or {
            str(result.get("draw") or sum(result["roll"].values())): result["chance"]
        }
        rows = [(size, percent(chance)) for size, chance in chances.items()]
        title = _title(result, "" if "chances" in result else result.get("draw"))
        columns = ("thrown" if "roll" in result else "drawn", "chance")
        bars = [(chance, 0) for chance in chances.values()]
        yield Section(title, "The chance that every need is met.", columns, rows, "bars", bars)
    spreads = result.get("draws") or ({result.get("draw"): result} if "exactly" in result else {})
    for size, spread in spreads.items():
        mean = rounded(spread["expected"])
        if "sum" in result:
            name = "total"
            note = f"The total of {shorten(result['sum'], 200)} is {mean} on average."
        else:
            matching = f"{result['matching']:,}{' faces' * ('roll' in result)} match"
            name = "matching"
            note = f"{matching} {shorten(result['where'], 200)}. {mean} come up on average."
        yield from _spread(_title(result, size), note, name, spread)


def _title(result: Mapping[str, Any], size: object) -> str:
    if "roll" in result:
        return "Throwing " + " and ".join(f"{count} {name}" for name, count in result["roll"].items())
    return f"Drawing {f'{size} of' if size else 'from'} {result['pieces']:,} {result['component']}"


def _position(result: Mapping[str, Any]) -> Iterator[Section]:
    figures = []
    for key, value in result.items():
        if isinstance(value, float):
            words = percent(value) if key.endswith("chance") else f"{value:.4f}"
            figures.append((key.replace("_", " "), words))
    if figures:
        yield Section("With best play", "", ("", "value"), figures)
    yield from _spread("Chance of each total", "Each assumes best play for that aim alone.", "total", result)


def _spread(title: str, note: str, name: str, spread: Mapping[str, Any]) -> Iterator[Section]:
    exactly = spread.get("exactly", {})
    at_least = spread.get("at_least", {})
    keys = [key for key in exactly if key in at_least]
    if len(keys) > BINS:
        keys = [key for key in keys if exactly[key] >= 1e-6] or keys[:1]
        note += " Those rarer than one in a million are left out."
    values = [(exactly[key], at_least[key]) for key in keys]
    rows = [(key, *map(percent, pair)) for key, pair in zip(keys, values, strict=True)]
    if keys:
        yield Section(title, note, (name, "exactly", "at least"), rows, "columns", values)
