"""What `odds` found, as tables."""

from collections.abc import Iterator, Mapping
from typing import Any

from printkit.errors import shorten
from printkit.reports.sections import BINS, Section, percent, rounded


def odds_sections(result: Mapping[str, Any]) -> list[Section]:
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
            name, note = "total", f"The total of {shorten(result['sum'], 200)} is {mean} on average."
        else:
            matching = f"{result['matching']:,}{' faces' * ('roll' in result)} match"
            name, note = "matching", f"{matching} {shorten(result['where'], 200)}. {mean} come up on average."
        yield from _spread(_title(result, size), note, name, spread)


def _title(result: Mapping[str, Any], size: object) -> str:
    if "roll" in result:
        return "Throwing " + " and ".join(f"{count} {name}" for name, count in result["roll"].items())
    return f"Drawing {f'{size} of' if size else 'from'} {result['pieces']:,} {result['component']}"


def _position(result: Mapping[str, Any]) -> Iterator[Section]:
    figures = [
        (key.replace("_", " "), percent(value) if key.endswith("chance") else f"{value:.4f}")
        for key, value in result.items()
        if isinstance(value, float)
    ]
    if figures:
        yield Section("With best play", "", ("", "value"), figures)
    yield from _spread("Chance of each total", "Each assumes best play for that aim alone.", "total", result)


def _spread(title: str, note: str, name: str, spread: Mapping[str, Any]) -> Iterator[Section]:
    exactly, at_least = spread.get("exactly", {}), spread.get("at_least", {})
    keys = [key for key in exactly if key in at_least]
    if len(keys) > BINS:
        keys = [key for key in keys if exactly[key] >= 1e-6] or keys[:1]
        note += " Those rarer than one in a million are left out."
    values = [(exactly[key], at_least[key]) for key in keys]
    rows = [(key, *map(percent, pair)) for key, pair in zip(keys, values, strict=True)]
    if keys:
        yield Section(title, note, (name, "exactly", "at least"), rows, "columns", values)
