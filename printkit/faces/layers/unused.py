"""Finds the styles, groups and replacements that nothing uses."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from printkit.core.errors import Finding, Place
from printkit.core.templating.templates import is_template
from printkit.design.model import Design
from printkit.faces.layers.checking import outermost
from printkit.faces.layers.definitions import LayerBook, WrittenLayer


def unused_names(design: Design) -> list[Finding]:
    """A warning for each group, style or `[markup]` table that no piece or booklet could use."""
    document = design.written
    if not (document.styles or document.groups or document.markup):
        return []
    book = LayerBook.of(document, design.file)
    layers = list(book.walk(outermost(document, book)))
    chosen_keys: set[str] = set()
    used_groups: set[str] = set()
    for layer in layers:
        chosen_keys.update(layer.choices)
        used_groups.update(layer.groups)

    findings = list(_idle_markup(design, layers, may_choose=bool(chosen_keys)))
    # A template may choose any group, or any style.
    if "use" not in chosen_keys:
        for name in document.groups:
            if name not in used_groups:
                remedy = f'Draw it with {{ type = "group", use = "{name}" }}'
                findings.append(_unused(design, "group", name, remedy))
    if "style" not in chosen_keys:
        for name in _unused_styles(design):
            findings.append(_unused(design, "style", name, f'Give a layer style = "{name}"'))
    return findings


def _idle_markup(design: Design, layers: list[WrittenLayer], may_choose: bool) -> Iterator[Finding]:
    document, where = design.written, Place(design.file).at("markup")
    if document.markup and not may_choose and not any("markup" in layer.keys for layer in layers):
        message = "no text reads these replacements. Give a text layer markup = true, or remove them."
        yield Finding("warning", where, message, "unused")
    names = []
    for _, text in _entries(document.markup):
        names += re.findall(r"\]\{([\w-]+)\}", text)
    for name in dict.fromkeys(names):
        if name not in document.styles:
            message = f'there is no style "{name}", so the brackets print as typed. Add [styles.{name}].'
            yield Finding("warning", where, message, "unknown-style")


def _unused_styles(design: Design) -> list[str]:
    document = design.written
    sides = [[table.front, table.back] for table in document.components.values()]
    sides.append(list(document.box.layer_lists().values()))
    entries = list(_entries([sides, document.groups, document.styles, document.markup, document.values]))
    named = set()
    for key, text in entries:
        if key == "style" and is_template(text):
            return []
        if key == "style":
            named.add(text)
    unnamed = [name for name in document.styles if name not in named]
    if not unnamed:
        return []

    # Any text may name a style, as in [words]{style}.
    texts = [text for _, text in entries] + _cells_and_booklets(design)
    marked = "\n".join(text for text in texts if "]{" in text)
    if "]{{" in marked or "]{ {" in marked:
        # A template names the style.
        return []
    return [name for name in unnamed if f"]{{{name}}}" not in marked]


def _cells_and_booklets(design: Design) -> list[str]:
    texts = [path.read_text("utf-8", "replace") for path in design.folder.glob("rules/*.md")]
    for component in design.components.values():
        for item in component.items:
            for lang in design.languages:
                texts += [text for _, text in _entries(item.fields_in(lang))]
    return texts


def _entries(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    """Every text in a raw value, with its nearest key."""
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, Mapping):
        for name, inner in value.items():
            yield from _entries(inner, name)
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from _entries(inner, key)


def _unused(design: Design, kind: str, name: str, remedy: str) -> Finding:
    where = Place(design.file).at(f"{kind}s", name)
    return Finding("warning", where, f"nothing uses this {kind}. {remedy}, or remove it.", "unused")
