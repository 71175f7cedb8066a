"""What a report says of single cards, and of groups of them."""

from collections import Counter
from collections.abc import Iterator, Mapping

from printkit.core.errors import counted
from printkit.games.reports.sections import ROWS, Pictured, Section, amount, label, listed, points
from printkit.games.simulation.cards import Impact
from printkit.games.simulation.effects import Effect
from printkit.games.simulation.estimates import critical_value
from printkit.games.simulation.simulating import Simulation

# The most items of a component in the terminal, and on a page.
_ROWS_IN_TERMINAL = 12
_ROWS_ON_PAGE = 120
_CAUSES = {"dealt": "dealt", "held": "dealt", "turned up": "turned up", "chosen": "chosen"}


def effect_size(effect: Effect, effects_on: str) -> str:
    """With its sign: a change in the share of wins, or in the score."""
    return amount(effect["mean"], effect["se"], share=effects_on == "wins", sign="+")


def effect_with_margin(effect: Effect | None, effects_on: str) -> str:
    """With the half-width of its 95% interval."""
    if effect is None:
        return "not known"
    margin = amount(critical_value() * (effect["se"] or 0), effect["se"], share=effects_on == "wins")
    return f"{effect_size(effect, effects_on)} ± {margin}"


def _cause(effect: Effect) -> str:
    return f'chosen to "{label(effect["action"])}"' if effect["action"] else _CAUSES[effect["cause"]]


def _names(impact: Mapping[str, Impact]) -> dict[str, str]:
    """By id. A name that several items share comes with the id."""
    uses = Counter(item["name"] for item in impact.values())
    names = {}
    for key, item in impact.items():
        names[key] = f"{item['name']} {key}" if uses[item["name"]] > 1 else item["name"]
    return names


def card_lines(result: Simulation) -> Iterator[str]:
    """The verdict on the cards."""
    effects: list[tuple[str, Effect]] = []
    seldom = []
    unjudged = 0
    for impact in result["impact"].values():
        for key, name in _names(impact).items():
            item = impact[key]
            if item["effect"]:
                effects.append((name, item["effect"]))
            else:
                unjudged += 1
            if item["seldom_taken"] and item["taken"]:
                seldom.append(f"{name} ({counted(item['taken'], 'time')})")
    effects.sort(key=lambda entry: -abs(entry[1]["mean"]))
    strong: list[str] = []
    weak: list[str] = []
    for name, effect in effects:
        if effect["stands_out"]:
            size = effect_size(effect, result["effects_on"])
            words = f"{name} ({size} in its seat's {result['effects_on']} when {_cause(effect)})"
            (strong if effect["mean"] > 0 else weak).append(words)
    if strong:
        yield f"May be too strong: {listed(strong)}."
    if weak:
        yield f"May be too weak: {listed(weak)}."
    if effects and not (strong or weak):
        hidden = _hidden_effect([effect for _, effect in effects], result["effects_on"])
        yield (
            "No piece is shown to be too strong or too weak, "
            f"but these games could hide an effect of {hidden}."
        )
    if seldom:
        yield f"Hardly ever taken: {listed(seldom)}."
    if unjudged:
        yield f"Chance had too little say to judge {counted(unjudged, 'piece')}."


def _hidden_effect(effects: list[Effect], effects_on: str) -> str:
    errors = critical_value(len(effects))
    largest = max(abs(effect["mean"]) + errors * (effect["se"] or 0) for effect in effects)
    if effects_on == "wins":
        return f"{points(min(largest, 1))} on the wins"
    return f"{amount(largest, largest / 10)} on the score"


def card_sections(result: Simulation, is_page: bool) -> Iterator[Section]:
    """A table for each field of `--by`, and one for each component. The most telling items come first."""
    for component, by_field in result.get("groups", {}).items():
        for field, groups in by_field.items():
            rows = [_row(value, group, result) for value, group in groups.items()]
            note = f"The first {ROWS} of {len(rows):,}; --json has all." if len(rows) > ROWS else ""
            yield Section(f"{component} by {field}", note, _columns(result), rows[:ROWS])
    most = _ROWS_ON_PAGE if is_page else _ROWS_IN_TERMINAL
    for component, impact in result["impact"].items():
        names = _names(impact)
        ids = sorted(impact, key=lambda key: _interest(impact[key]))[:most]
        note = (
            f"Offered and taken are counted over all games. The effect is the change in a seat's "
            f"{result['effects_on']} when chance brings it the piece, with its 95% margin."
        )
        if len(impact) > most:
            note += f" The {most} most telling of {len(impact):,}; --json has all."
        rows = [_row(names[key], impact[key], result) for key in ids]
        cards = [_pictured(component, key, impact[key], result) for key in ids]
        yield Section(component, note, _columns(result), rows, cards=cards)


def _interest(item: Impact) -> tuple[bool, bool, float]:
    effect = item["effect"]
    errors = abs(effect["mean"]) / (effect["se"] or 1e-9) if effect else -1
    return not item["stands_out"], not item["seldom_taken"], -errors


def _columns(result: Simulation) -> tuple[str, ...]:
    return "", "offered", "taken", f"effect on {result['effects_on']}", "when", "taken to", "verdict"


def _flag(item: Impact) -> str:
    if item["effect"] and item["stands_out"]:
        return "strong" if item["effect"]["mean"] > 0 else "weak"
    return "seldom taken" if item["seldom_taken"] else ""


def _row(name: str, item: Impact, result: Simulation) -> tuple[str, ...]:
    effect = item["effect"]
    actions = [f"{label(word)} {figures['taken']:,}" for word, figures in item["actions"].items()]
    return (
        label(name),
        f"{item['offered']:,}",
        f"{item['taken']:,}",
        effect_with_margin(effect, result["effects_on"]),
        _cause(effect) if effect else "",
        ", ".join(actions[:4]),
        _flag(item),
    )


def _pictured(component: str, item_id: str, item: Impact, result: Simulation) -> Pictured:
    scale = 100 if result["effects_on"] == "wins" else 1
    effect = item["effect"]["mean"] * scale if item["effect"] else None
    return Pictured(component, item_id, item["taken"] / result["games"], effect, _flag(item))
