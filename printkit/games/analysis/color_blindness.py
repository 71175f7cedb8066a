"""Colours that carry meaning, as colour-blind players see them."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations
from typing import Any

from printkit.core.colors import Color, color_names, printed
from printkit.core.errors import Finding, Place
from printkit.core.templating.templates import names_in
from printkit.design.components import Component
from printkit.design.model import Design
from printkit.faces.layers.definitions import LayerBook

# CIEDE2000. Plain red and green come to 4 and 9; palettes made for the colour-blind stay above 16.
CONFUSABLE = 10.0
VISIONS = {
    "normal": "everyone, colour-blind or not",
    "protan": "a colour-blind player (protanopia)",
    "deutan": "a colour-blind player (deuteranopia)",
    "tritan": "a colour-blind player (tritanopia)",
}
# A field with more colours than this shades its pieces, and does not code them.
_MOST_CODES = 24


def color_findings(design: Design) -> list[Finding]:
    """Warnings of meaningful colours that some players would confuse."""
    findings = {}
    for component in design.components.values():
        for field, colors in _color_codes(design, component):
            for (name, color), (other_name, other) in combinations(colors.items(), 2):
                apart = {vision: distance(color, other, vision) for vision in VISIONS}
                worst = "normal" if apart["normal"] < CONFUSABLE else min(apart, key=apart.__getitem__)
                if apart[worst] < CONFUSABLE:
                    named = [word for word in (other_name, name) if word in design.palette]
                    findings[frozenset((name, other_name))] = Finding(
                        "warning",
                        Place(design.file).at("palette", named[0]) if named else component.place,
                        f'the colours "{name}" and "{other_name}" ({field} of {component.name}) look alike '
                        f"to {VISIONS[worst]}: they are {int(apart[worst] * 10) / 10} apart, and "
                        f"{CONFUSABLE:g} is needed. Make one lighter or darker, or give each a symbol.",
                        "colours-alike",
                        key=f"components.{component.name}",
                    )
    return list(findings.values())


def distance(first: Color, second: Color, vision: str) -> float:
    """How unlike two colours look to that kind of vision."""
    return float(_seen(first, vision).delta_e(_seen(second, vision), method="2000"))


@cache
def _seen(color: Color, vision: str) -> Any:
    import coloraide

    seen = coloraide.Color(color.hex)
    return seen if vision == "normal" else seen.filter(vision, method="machado", out_space="srgb").clip()


def _color_codes(design: Design, component: Component) -> Iterator[tuple[str, dict[str, Color]]]:
    """Fields whose values are colours: edges, palette names, and whatever a layer paints with."""
    painted = {"edges"}
    book = LayerBook.of(design.written, design.file)
    pictured = set[str]()
    for layer in book.walk(book.read_all([*component.front, *component.back], component.place)):
        keys = {key: given.value for key, given in layer.keys.items()}
        try:
            paints = names_in([keys.get(key) for key in ("fill", "stroke", "color", "tint")])
            pictured |= names_in(keys.get("file"))
        except ValueError:
            # Drawing the faces reports a broken template.
            continue
        painted |= paints | ({str(keys.get("each"))} if "value" in paints else set())
    for field in component.items[0].fields if component.items else ():
        cells = (item.fields.get(field) for item in component.items)
        values: list[object] = []
        for cell in cells:
            values += cell if isinstance(cell, tuple) else [cell]
        words = dict.fromkeys(value.strip() for value in values if isinstance(value, str) and value.strip())
        if 1 < len(words) <= _MOST_CODES and (
            field in painted or (field not in pictured and all(word in design.palette for word in words))
        ):
            yield field, _parsed(design, list(words))


def _parsed(design: Design, words: list[str]) -> dict[str, Color]:
    """Two spellings of a colour are one code, but two names for it are two codes that look alike."""
    spellings: dict[str, str] = {}
    for word, name in color_names(words, design.palette).items():
        spellings.setdefault(name, word)
    colors = {}
    for word in spellings.values():
        color = printed(word, design.palette)
        if color:
            colors[word] = color
    return colors
