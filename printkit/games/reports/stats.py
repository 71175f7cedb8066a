"""How the pieces are distributed, as tables."""

from collections.abc import Iterator, Mapping

from printkit.analysis.edges import EdgeStats
from printkit.analysis.stats import ComponentStats, Stats, telling_fields
from printkit.errors import shorten
from printkit.reports.sections import ROWS, Section, label, percent, rounded

_COLUMNS = 16


def _counts(
    title: str, name: str, counts: Mapping[str, int], unit: str = "pieces", note: str = ""
) -> Section:
    total, shown = sum(counts.values()), list(counts.items())
    if len(shown) > ROWS:
        shown = sorted(shown, key=lambda entry: -entry[1])[:ROWS]
        note = f"{note} The commonest {ROWS} of {len(counts):,} values.".strip()
    rows = [(label(value), f"{count:,}", percent(count / total)) for value, count in shown]
    return Section(title, note, (name, unit, "share"), rows, "bars", [(count,) for _, count in shown])


def _grid(title: str, note: str, corner: str, counts: Mapping[str, Mapping[str, int]]) -> Section:
    across = list(next(iter(counts.values())))
    if len(counts) > ROWS or len(across) > _COLUMNS:
        note = f"{note} Only the first {ROWS} rows and {_COLUMNS} columns are shown; --json has all.".strip()
    down, across = list(counts)[:ROWS], across[:_COLUMNS]
    values = [[counts[row][column] for column in across] for row in down]
    rows = [(label(row), *(f"{count:,}" for count in line)) for row, line in zip(down, values, strict=True)]
    return Section(title, note, (corner, *map(label, across)), rows, "shades", values)


def stats_sections(result: Stats) -> list[Section]:
    return [section for name, part in result["components"].items() for section in _component(name, part)]


def _component(name: str, part: ComponentStats) -> Iterator[Section]:
    yield Section(name, f"Pieces: {part['pieces']:,}. Distinct: {part['distinct']:,}.")
    even, named = [], False
    for field in telling_fields(part):
        counts, span = part["fields"][field], part["numbers"].get(field)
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
        [(fit["mean"],) for fit in edges["fits"].values()],
    )
