"""Styles, groups and replacements that nothing uses."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from printkit.design.model import Design
from printkit.errors import Finding
from printkit.layers.checking import outermost
from printkit.layers.styles import style_names
from printkit.layers.written import LayerBook, WrittenLayer
from printkit.templating.templates import is_template


def unused_names(design: Design) -> list[Finding]:
    document = design.written
    if not (document.styles or document.groups or document.markup):
        return []
    book = LayerBook.of(document, design.file)
    layers = list(book.walk(outermost(document, book)))
    chosen = {key for layer in layers for key in layer.choices}
    findings = list(_idle_markup(design, layers, bool(chosen)))
    # A template may choose any group, and so any style in one.
    if "use" not in chosen:
        groups = {name for layer in layers for name in layer.groups}
        findings += [
            _unused(design, "group", name, f'Draw it with {{ type = "group", use = "{name}" }}')
            for name in document.groups
            if name not in groups
        ]
    if "style" not in chosen:
        findings += [
            _unused(design, "style", name, f'Give a layer style = "{name}"')
            for name in _unused_styles(design)
        ]
    return findings


def _idle_markup(design: Design, layers: list[WrittenLayer], may_choose: bool) -> Iterator[Finding]:
    document, where = design.written, f"{design.file}, markup"
    if document.markup and not may_choose and not any("markup" in layer.keys for layer in layers):
        message = "no text reads these replacements. Give a text layer markup = true, or remove them."
        yield Finding("warning", where, message, "unused")
    names = (name for _, text in _entries(document.markup) for name in re.findall(r"\]\{([\w-]+)\}", text))
    for name in dict.fromkeys(names):
        if name not in document.styles:
            message = f'there is no style "{name}", so the brackets print as typed. Add [styles.{name}].'
            yield Finding("warning", where, message, "unknown-style")


def _unused_styles(design: Design) -> list[str]:
    document = design.written
    sides = [[table.front, table.back] for table in document.components.values()]
    entries = list(_entries([sides, document.groups, document.styles, document.markup, document.values]))
    named = [name for key, text in entries if key == "style" for name in style_names(text)]
    waiting = [name for name in document.styles if name not in named]
    if not waiting or any(key == "style" and is_template(text) for key, text in entries):
        return []
    cells = (
        item.fields_in(lang)
        for component in design.components.values()
        for item in component.items
        for lang in design.languages
    )
    booklets = (path.read_text("utf-8", "replace") for path in design.folder.glob("rules/*.md"))
    texts = [*(text for _, text in entries), *(text for _, text in _entries(list(cells))), *booklets]
    marked = "\n".join(text for text in texts if "]{" in text)
    # In [words]{{ … }} a template names the style.
    return (
        []
        if "]{{" in marked or "]{ {" in marked
        else [name for name in waiting if f"]{{{name}}}" not in marked]
    )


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
    where = f"{design.file}, {kind}s.{name}"
    return Finding("warning", where, f"nothing uses this {kind}. {remedy}, or remove it.", "unused")
