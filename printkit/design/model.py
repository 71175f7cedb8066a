"""A design as the rest of printkit sees it: read, validated and never changed."""

import time
import unicodedata
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from printkit.core import limits
from printkit.core.colors import Color, parse_color
from printkit.core.errors import Finding, InputError, Place, Where, faults_at, suggest
from printkit.core.keys import Text
from printkit.core.templating import budget
from printkit.core.templating.templates import evaluate, text_of
from printkit.core.toml_lines import steps_of
from printkit.design import schema
from printkit.design.cell_changes import CellChange
from printkit.design.components import Component, check_name, read_component
from printkit.design.fields import FieldEvaluator
from printkit.design.languages import DesignLanguages, PoFiles
from printkit.language.catalogues import Language, NumberWords, in_language, load_language
from printkit.language.lookup import TranslationLookup
from printkit.language.po_file import PoFile


class Design(Struct, frozen=True, eq=False, dict=True):
    """A design as it was read. `name` is the output folder's; `rules` and each count are for `players`."""

    name: str
    folder: Path
    file: str
    game: schema.GameTable
    languages: tuple[str, ...]
    player_range: tuple[int, int]
    players: int
    palette: Mapping[str, Color]
    rules: Mapping[str, Any]
    components: Mapping[str, Component]
    print: schema.Print
    # What was found while reading, by the language it concerns.
    findings: Mapping[str, tuple[Finding, ...]]
    _scopes: Mapping[str, Mapping[str, Any]]
    _languages: Mapping[str, Language]
    # The design's file, with `--set` applied: first with the texts of its PO files in it, then without.
    written: schema.DesignFile
    source: schema.DesignFile
    lookups: Mapping[str, TranslationLookup]
    # When its files began to be read, in nanoseconds since 1970.
    read_at: int
    # What `--set` changed: dotted keys and their values, in order.
    overrides: tuple[tuple[str, Any], ...] = ()
    # False if `players` is only the design's default.
    players_given: bool = False
    # The cells that `--set` changed, which hold for any number of players.
    cell_changes: tuple[CellChange, ...] = ()

    @property
    def path(self) -> Path:
        """Of its TOML file."""
        return self.folder / Path(self.file).name

    def wording(self) -> str:
        """All that the design says in any language, run together, to see which characters it needs."""
        items = [item for component in self.components.values() for item in component.items]
        return repr([self.written, [item.fields_in(lang) for item in items for lang in self.languages]])

    @property
    def po_files(self) -> dict[str, PoFile]:
        """The PO file of each language that has one."""
        return {code: lookup.po for code, lookup in self.lookups.items() if lookup.po}

    def with_po_files(self, po_files: PoFiles) -> "Design":
        """The same design with a lookup for each of these languages, which records what it prints."""
        return assemble(
            self.name, self.folder, self.file, self.source, self.players, po_files, self.cell_changes
        )

    def for_players(self, players: int) -> "Design":
        """The same design with the pieces for another number of players."""
        if players == self.players:
            return self
        design = assemble(
            self.name, self.folder, self.file, self.source, players, self.po_files, self.cell_changes
        )
        return replace(design, findings=self.findings, overrides=self.overrides, players_given=True)

    def language(self, lang: str) -> Language:
        """One of the design's languages, or any other that has a catalogue."""
        return self._languages.get(lang) or load_language(lang, self.folder)

    def pick_languages(self, asked: str | Sequence[str] | None) -> tuple[str, ...]:
        """The languages of a `--lang` option, in order; all of the design's if none is asked for."""
        words = asked.split(",") if isinstance(asked, str) else asked or ()
        known = {code.lower().replace("_", "-"): code for code in self.languages}
        codes = [word.strip().lower().replace("_", "-") for word in words if word.strip()]
        for code in codes:
            if code not in known:
                raise InputError(
                    "--lang",
                    f'{self.name} has no language "{code}". Choose from {", ".join(self.languages)}, '
                    f"add it to game.languages in {self.file}, or run printkit translate --lang {code}.",
                )
        return tuple(dict.fromkeys(known[code] for code in codes)) or self.languages

    def component(self, name: str, where: Where = "") -> Component:
        """The component with this name. `where` is who asked, for the message if there is none."""
        if name not in self.components:
            raise InputError(
                where or self.file, f'there is no component "{name}". {suggest(name, self.components)}'
            )
        return self.components[name]

    def scope(self, lang: str | None = None) -> dict[str, Any]:
        """What every template can read, whatever the item."""
        lang = lang or self.languages[0]
        scope = {**self._scopes[lang], "components": self._summaries[lang]}
        with faults_at(Place(self.file).at("game", "name")):
            name = evaluate(in_language(self.game.name or self.name, lang), scope)
        scope["game"] = {**scope["game"], "name": name}
        return scope

    @cached_property
    def _summaries(self) -> dict[str, dict[str, Any]]:
        """What templates read as `components`, by language."""
        summaries = {}
        for lang in self.languages:
            summaries[lang] = {name: _summary(each, lang) for name, each in self.components.items()}
        return summaries

    def text(self, value: Text | None, lang: str, key: str) -> str:
        """A text of the design, such as `game.tagline`, as it is printed in `lang`."""
        with faults_at(Place(self.file, steps_of(key))):
            return text_of(in_language(value, lang), self.scope(lang), self.language(lang).show)

    def name_of(self, name: str, lang: str, where: Where = "") -> str:
        """What a component is called. Empty if it has no name and no PO file translates its key."""
        title = self.component(name, where).title
        if title:
            return self.text(title, lang, f"components.{name}.name")
        return self.lookups[lang].words.get(name, "") if lang in self.lookups else ""

    def counted(self, name: str, lang: str) -> str:
        """A component's pieces with their number, such as "120 cards". Empty if `lang` has no such name."""
        by_language = self.written.components[name].counted
        if not isinstance(by_language, dict):
            by_language = {self.languages[0]: by_language or ""}
        scope = {
            **NumberWords(self.language(lang)).functions,
            **self.scope(lang),
            "n": self.components[name].pieces,
        }
        with faults_at(Place(self.file).at("components", name, "counted")):
            return text_of(by_language.get(lang, ""), scope, self.language(lang).show)

    def served_players(self) -> tuple[int, int]:
        """The least and the most players that these pieces are enough for."""
        least, most = self.player_range
        full_set = self.for_players(most).components.values()
        is_short = any(each.pieces > self.components[each.name].pieces for each in full_set)
        return least, self.players if is_short else most

    def title(self, lang: str) -> str:
        """The game's name in one language."""
        return unicodedata.normalize("NFC", self.text(self.game.name or self.name, lang, "game.name"))


def _summary(component: Component, lang: str) -> dict[str, Any]:
    shape = component.shape
    return {
        "pieces": component.pieces,
        "distinct": len(component.items),
        "count": component.count,
        "items": [
            {"id": item.position, **item.fields_in(lang), "copies": item.copies} for item in component.items
        ],
        "shape": shape.kind,
        "size": shape.size,
        "width": shape.width,
        "height": shape.height,
        "cells": shape.cells,
        "faces": shape.faces,
    }


def read_player_range(game: schema.GameTable, file: str) -> tuple[int, int]:
    """The least and the most players."""
    ends = [game.players] if isinstance(game.players, int) else game.players
    if not (1 <= len(ends) <= 2 and 1 <= ends[0] <= ends[-1] <= limits.PLAYERS):
        raise InputError(
            Place(file).at("game", "players"),
            f"give the least and the most players, from 1 to {limits.PLAYERS}, such as [2, 6].",
        )
    return ends[0], ends[-1]


@budget.pooled()
def assemble(
    name: str,
    folder: Path,
    file: str,
    source: schema.DesignFile,
    players: int,
    po_files: PoFiles | None = None,
    cell_changes: tuple[CellChange, ...] = (),
) -> Design:
    """Work out a validated design for a number of players: its values, its languages and its items."""
    read_at = time.time_ns()
    for key, size, most in (
        ("palette", len(source.palette), limits.COLORS),
        ("components", len(source.components), limits.COMPONENTS),
    ):
        if size > most:
            raise InputError(
                Place(file).at(key), f"{size:,} entries are past the limit of {most:,}. Use fewer."
            )
    if not source.components:
        raise InputError(file, "the design has no pieces. Add a table such as [components.cards].")
    languages = DesignLanguages(source, folder, file, po_files or {})
    document = languages.translated(name)
    evaluator = FieldEvaluator(languages)
    player_range = read_player_range(document.game, file)
    for code, language in languages.languages.items():
        evaluator.scopes[code] = _shared_scope(document, file, players, language, evaluator)
    first = evaluator.scopes[languages.codes[0]]
    components: dict[str, Component] = {}
    for key in document.components:
        where = Place(file).at("components", key)
        check_name(key, components, where)
        components[key] = read_component(key, document, folder, where, evaluator, first, cell_changes)
        if sum(component.pieces for component in components.values()) > limits.PIECES:
            raise InputError(
                where, f"the design goes past the limit of {limits.PIECES:,} pieces. Lower a count."
            )
    return Design(
        name=name,
        folder=folder,
        file=file,
        game=document.game,
        languages=languages.codes,
        player_range=player_range,
        players=players,
        palette=_palette(document, first, file),
        rules=first["rules"],
        components=components,
        print=document.print,
        findings={code: tuple(found) for code, found in languages.findings.items()},
        _scopes=evaluator.scopes,
        _languages=languages.languages,
        written=languages.with_markup(document),
        source=source,
        lookups=languages.lookups,
        read_at=read_at,
        cell_changes=cell_changes,
    )


def _shared_scope(
    document: schema.DesignFile, file: str, players: int, language: Language, evaluator: FieldEvaluator
) -> dict[str, Any]:
    """What every template can read in one language, before any item is known."""
    least, most = read_player_range(document.game, file)
    game: dict[str, Any] = {"min_players": least, "max_players": most}
    if document.game.age:
        game["age"] = document.game.age
    if document.game.minutes:
        game["minutes"] = document.game.minutes
    game["version"] = "" if document.game.version is None else str(document.game.version)
    scope: dict[str, Any] = {
        "players": players,
        "lang": language.code,
        "rtl": language.rtl,
        "digits": language.digits,
        "game": game,
        "rules": {},
        "values": {},
        **language.functions,
    }
    # Each value may read those before it.
    for table in ("rules", "values"):
        for key, raw in getattr(document, table).items():
            where = Place(file).at(table, key)
            scope[table][key] = evaluator.resolve(raw, language.code, scope, where, (table, key))
    scope["palette"] = {key: color.hex for key, color in _palette(document, scope, file).items()}
    return scope


def _palette(document: schema.DesignFile, scope: Any, file: str) -> dict[str, Color]:
    palette: dict[str, Color] = {}
    earlier: dict[str, str] = {}
    for name, raw in document.palette.items():
        with faults_at(Place(file).at("palette", name)):
            palette[name] = parse_color(evaluate(raw, {**scope, "palette": earlier}), palette)
        earlier[name] = palette[name].hex
    return palette
