"""A design's art: prepared ahead of need on every core, and held only while memory allows."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError, Future
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from printkit.core import workers
from printkit.core.colors import Color
from printkit.core.workers import WorkerLost
from printkit.graphics import scene
from printkit.graphics.art.loading import faults_named, load_art
from printkit.graphics.art.model import Art
from printkit.graphics.geometry import scaling

# `effects` is slow to load, and is imported only for art that has some.
if TYPE_CHECKING:
    from printkit.graphics.art.effects import SvgFonts

_HELD_BYTES = 40_000_000
# Files to prepare ahead, beyond one for each worker.
_AHEAD = 4


class ArtLibrary:
    """Methods raise `ValueError`, which names the file."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.RLock()
        self._held: OrderedDict[object, Art] = OrderedDict()
        self._weight = 0
        # If proofing needed thumbnails of the last pictures, it will need those of the next.
        self._needs_thumbnails = False
        self._started: dict[object, Future[Art]] = {}
        self._lists: list[Iterable[str]] = []
        # For each expected file, its list and its place there.
        self._places: dict[str, tuple[list[str], int]] = {}

    def expect(self, files: Iterable[str]) -> None:
        """A hint that these will be loaded in this order. It is read only if there are workers."""
        self._lists.append(files)

    def load(self, file: str, color: Color | None = None, lang: str = "en") -> Art:
        """`color` is SVG's `currentColor`, and `lang` its `systemLanguage`."""
        with self._lock:
            if file not in self._held:
                latest = islice(reversed(self._held.values()), _AHEAD)
                self._needs_thumbnails = any(map(_has_thumbnail, latest))
                for name in self._following(file):
                    self._start(name, partial(self._read, name, ahead=True))
            art = self._get(file, lambda: self._read(file))
            # Art that depends on neither is shared by all colours and languages.
            if not art.uses_color:
                color = None
            if not art.uses_lang:
                lang = "en"
            if color is None and lang == "en":
                return art
            return self._get((file, color, lang), lambda: self._read(file, color, lang))

    def placed(self, art: Art, scale: float) -> scene.Node:
        """What to draw for art that is printed at `scale` millimetres to a unit."""
        if not art.effects:
            return art.node
        from printkit.graphics.art.effects import pixel_size

        with self._lock:
            size = pixel_size(art, scale)
            # The next pieces' art most likely goes into the same box.
            for name in self._following(art.file):
                coming = self._started.get(name)
                if coming and coming.done() and not coming.cancelled() and not coming.exception():
                    self._render_ahead(coming.result(), art, size)
            return self._get((art.effects, size), lambda: self._render(art, size)).node

    def _render_ahead(self, art: Art, like: Art, size: tuple[int, int]) -> None:
        varies = art.uses_color or art.uses_lang
        if art.effects and not varies and (art.width, art.height) == (like.width, like.height):
            self._start((art.effects, size), lambda: self._render(art, size))

    def _following(self, file: str) -> list[str]:
        if workers.count() < 2:
            return []
        while self._lists:
            files = list(dict.fromkeys(self._lists.pop()))
            self._places |= {name: (files, index) for index, name in enumerate(files)}
        files, index = self._places.get(file, ([], 0))
        return files[index + 1 : index + 1 + workers.count() + _AHEAD]

    def _start(self, key: object, make: Callable[[], Art]) -> None:
        if key not in self._held and key not in self._started:
            self._started[key] = workers.start(make)
            # What was expected but never asked for must not pile up.
            if len(self._started) > 4 * (workers.count() + _AHEAD):
                self._started.pop(next(iter(self._started))).cancel()

    def _get(self, key: object, make: Callable[[], Art]) -> Art:
        if key not in self._held:
            try:
                art = self._started.pop(key).result() if key in self._started else make()
            except (CancelledError, WorkerLost):
                # Its pool has closed since.
                art = make()
            while self._held and self._weight + art.weight > _HELD_BYTES:
                self._weight -= self._held.popitem(last=False)[1].weight
            self._held[key] = art
            self._weight += art.weight
        self._held.move_to_end(key)
        return self._held[key]

    def _read(self, file: str, color: Color | None = None, lang: str = "en", *, ahead: bool = False) -> Art:
        art = load_art(self._folder, file, color, lang, ahead=ahead)
        if ahead and self._needs_thumbnails and isinstance(art.node, scene.Image):
            _ = art.node.bitmap.thumbnail
        if not (art.effects and art.effects.letters):
            return art
        return art._replace(
            warnings=(*art.warnings, *(f'"{file}": {each}' for each in self._fonts.warnings(art.effects)))
        )

    def _render(self, art: Art, size: tuple[int, int]) -> Art:
        from printkit.graphics.art.effects import SvgFonts, rendered

        with faults_named(art.file):
            has_text = art.effects and art.effects.letters
            bitmap = rendered(art, size, self._fonts if has_text else SvgFonts())
        return Art(
            scene.Image(bitmap, scaling(art.width, art.height)),
            art.width,
            art.height,
            weight=bitmap.weight,
        )

    @cached_property
    def _fonts(self) -> "SvgFonts":
        from printkit.graphics.art.effects import SvgFonts

        return SvgFonts.of(self._folder)


def _has_thumbnail(art: Art) -> bool:
    return isinstance(art.node, scene.Image) and "thumbnail" in vars(art.node.bitmap)
