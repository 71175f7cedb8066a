"""What `tune` found."""

from collections.abc import Iterator

from printkit.analysis.provenance import provenance_note, setting
from printkit.errors import counted, shorten
from printkit.reports.figures import amount, ends, lineup_note, mean, metric_title, span
from printkit.reports.sections import ROWS, Section
from printkit.reports.verdict import fairness_line
from printkit.simulation.targets import FAIR
from printkit.simulation.tuning import Tried, Tuning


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
        Section("Verdict", about, lines=list(_verdict(result))),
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


def _verdict(result: Tuning) -> Iterator[str]:
    best = result["best"]
    yield f"Nearest the goals: {result['line']}"
    fresh = f"in {counted(best['games'], 'fresh game')}"
    for name, goal in result["goals"].items():
        if figure := best["metrics"].get(name):
            share = name in result["shares"]
            doubt = f" ({span(*ends(figure, best['games']), figure, share)})" if figure["se"] else ""
            aim = amount(goal, None, share)
            yield f"{metric_title(name, result)}: {mean(figure, share)}{doubt} {fresh}, for a goal of {aim}."
        elif name == FAIR and best["wins"]:
            even = amount(1 / len(best["wins"]), None, True)
            yield f"The seats win {_reached(result, best, name)} {fresh}, where an even share is {even}."
            if fairness := result["fairness"]:
                yield fairness_line(fairness, best["wins"], best["games"])
    if result["missed"]:
        yield "Even this is well short of the goals. Try other values."
    if result["close"]:
        yield f"These games cannot tell it from {counted(result['close'], 'other candidate')}."
