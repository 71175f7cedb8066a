"""Digests of all that a step may read, by content, so that a step with the same inputs can be skipped.

A stale file would be the worst fault, so whatever is not known to concern only some steps concerns all:
the print options, the design's pictures, fonts and catalogues, and most of design.toml. Only a component's
layers and items, and each language's rules, are digested separately.
"""

import hashlib
import io
import os
import pickle
import re
import time
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from msgspec.structs import astuple, replace

from printkit.building.settings import Settings
from printkit.building.steps import Step
from printkit.core import files
from printkit.design.model import Design
from printkit.design.picture_names import PICTURE_SUFFIXES
from printkit.games.registry import has_installed_engine
from printkit.graphics.text import font_files

_INPUT_SUFFIXES = {*PICTURE_SUFFIXES, *font_files.SUFFIXES, ".toml", ".po", ".md"}
# The design holds what it read from these, and no step runs a game.py.
_LOADED_SUFFIXES = {".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".ods", ".py"}
# A design that lies in a folder of other things, such as Downloads, is simply built anew each time.
_MOST_FILES = 20_000
_MOST_BYTES = 2_000_000_000
# A template's use of `components`, with the component and the attribute if it names them plainly.
_COMPONENTS = re.compile(r"\bcomponents\b(?:\.(\w+)\.(\w+))?")
_NOT_ITEMS = {"pieces", "distinct", "count", "shape", "size", "width", "height", "cells", "faces"}


class Inputs:
    """The inputs of one build. Each digest is worked out when it is first needed."""

    def __init__(self, design: Design, settings: Settings) -> None:
        self._design = design
        self._settings = settings
        self._components: dict[tuple[str, str], str] = {}
        self._skipped_folders: set[Path] = set()

    def key(self, step: Step) -> tuple[str, ...] | None:
        """What a step is cached under, or None if its inputs cannot all be known.

        The components that it draws are not part of this. They are noted as it runs.
        """
        design = self._design
        if self._file_digests is None or (step.sets_rules and has_installed_engine(design)):
            return None
        key = ("step", self._shared, self._shared_files, _digest(step))
        if not step.sets_rules:
            return key
        languages = (step.lang, design.languages[0])
        texts = [self._file_digests.get(f"rules/{lang}.md") for lang in languages]
        components = [self.component(name, lang) for lang in languages for name in design.components]
        return (*key, _digest(texts, components))

    def component(self, name: str, lang: str) -> str:
        """A digest of a component's layers and items, and of the other items that its templates read."""
        if (name, lang) not in self._components:
            component = self._design.components[name]
            own = _pickled((component.front, component.back, self._items(name, lang)))
            others = [self._items(other, lang) for other in self._items_read(own)]
            places = [item.where for item in component.items]
            self._components[name, lang] = _digest(own, others, places)
        return self._components[name, lang]

    def of_design(self) -> str:
        """A digest of the whole design, to tell whether another process has read the same one."""
        design = self._design
        components = [self.component(name, lang) for name in design.components for lang in design.languages]
        return _digest(self._shared, components)

    def can_be_trusted(self, looked_up: set[Path]) -> bool:
        """Do the digests describe all that the steps read?

        Not if a file was saved while the build ran, or if the design uses one that is not digested.
        """
        now, design = time.time_ns(), self._design
        for path in self._files or ():
            try:
                status = path.stat()
            except OSError:
                return False
            if any(design.read_at <= saved <= now for saved in (status.st_mtime_ns, status.st_ctime_ns)):
                return False
        return all(self._is_digested(path) for path in looked_up if path.is_relative_to(design.folder))

    def _is_digested(self, path: Path) -> bool:
        suffix = path.suffix.lower()
        if suffix in _LOADED_SUFFIXES:
            return True
        is_hidden = any(part.startswith(".") for part in path.relative_to(self._design.folder).parts[:-1])
        return suffix in _INPUT_SUFFIXES and not is_hidden and self._skipped_folders.isdisjoint(path.parents)

    @cached_property
    def _shared(self) -> str:
        """All of the design and its options but the components' layers and items."""
        design = self._design
        tables = {
            name: replace(table, front=[], back=[], items=None)
            for name, table in design.written.components.items()
        }
        written = _pickled(astuple(replace(design.written, components=tables)))
        counts = [(each.pieces, len(each.items), bool(each.back)) for each in design.components.values()]
        items = [self._items(name, lang) for name in self._items_read(written) for lang in design.languages]
        identity = (str(design.folder), design.file, design.name, design.players, design.served_players())
        return _digest(identity, written, counts, items, self._symbols(), self._settings.fingerprint())

    def _symbols(self) -> list[str]:
        """The symbols in all the design's texts. They decide the emoji font, and where it is credited."""
        characters = set(self._design.wording())
        return sorted(
            each for each in characters if not each.isascii() and unicodedata.category(each)[0] != "L"
        )

    def _items(self, name: str, lang: str) -> list[tuple[object, ...]]:
        items = self._design.components[name].items
        return [(item.id, item.copies, item.row, item.fields_in(lang)) for item in items]

    def _items_read(self, pickled: bytes) -> list[str]:
        """The components whose items some templates may read. If that is unclear, all of them."""
        components = self._design.components
        if b"components" not in pickled:
            return []
        read = set()
        for text in _texts_in(pickled):
            for name, attribute in _COMPONENTS.findall(text):
                if name not in components:
                    return list(components)
                if attribute not in _NOT_ITEMS:
                    read.add(name)
        return sorted(read)

    @cached_property
    def _shared_files(self) -> str:
        """A digest of the files that concern every step: all but design.toml and the rules."""
        design = self._design
        digested_separately = {Path(design.file).name, *(f"rules/{lang}.md" for lang in design.languages)}
        digests = sorted((self._file_digests or {}).items())
        entries = []
        for name, digest in digests:
            entries.append((name, "" if name in digested_separately else digest))
        return _digest(entries)

    @cached_property
    def _file_digests(self) -> dict[str, str] | None:
        if self._files is None:
            return None
        digests = {}
        for path in self._files:
            name = path.relative_to(self._design.folder).as_posix()
            try:
                digests[name] = files.file_digest(path) if path.is_file() else str(path.resolve())
            except (OSError, RuntimeError):
                return None
        return digests

    @cached_property
    def _files(self) -> list[Path] | None:
        """The design's files that a step may read, and its links to folders. None if there are too many."""
        found = []
        count = 0
        size = 0
        for folder, subfolders, names in os.walk(self._design.folder):
            here = Path(folder)
            count += len(names) + len(subfolders)
            found += [here / name for name in subfolders if (here / name).is_symlink()]
            self._skipped_folders |= {here / name for name in subfolders if _holds_no_input(here / name)}
            subfolders[:] = [name for name in subfolders if here / name not in self._skipped_folders]
            inputs = [here / name for name in names if Path(name).suffix.lower() in _INPUT_SUFFIXES]
            inputs = [path for path in inputs if path.is_file()]
            size += sum(path.stat().st_size for path in inputs)
            found += inputs
            if count > _MOST_FILES or size > _MOST_BYTES:
                return None
        return found


def _holds_no_input(folder: Path) -> bool:
    """A hidden folder, a build's output, or a Python environment."""
    marks = (".printkit-files.json", ".printkit-staging", "pyvenv.cfg")
    return folder.name.startswith(".") or any(os.path.lexists(folder / mark) for mark in marks)


def _texts_in(pickled: bytes) -> Iterator[str]:
    import pickletools  # Few designs need it.

    return (value for _, value, _ in pickletools.genops(pickled) if isinstance(value, str))


def _pickled(value: object) -> bytes:
    """Unlike `repr`, this shows all that a value holds, such as how a number was typed."""
    data = io.BytesIO()
    pickler = pickle.Pickler(data)
    # With no memo, equal values give equal bytes whether or not they are one object.
    pickler.fast = True
    pickler.dump(value)
    return data.getvalue()


def _digest(*values: object) -> str:
    return hashlib.sha256(_pickled(values)).hexdigest()
