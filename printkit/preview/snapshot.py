"""One reading of a design, and the pictures drawn from it for the screen."""

import hashlib
import io
import secrets
import threading
from collections.abc import Collection, Iterable
from functools import cache, cached_property
from typing import Any, NamedTuple

from msgspec.structs import replace

from printkit.building.outputs.box import component_title
from printkit.building.selection import parse_only
from printkit.core.errors import Finding
from printkit.design.items import Item
from printkit.design.model import Design
from printkit.faces.drawing import RenderContext
from printkit.faces.fingerprints import Fingerprints
from printkit.graphics.scene import Bitmap, Group, Image, Node, Page
from printkit.preview.galleries import TABS, Gallery, PlannedCopy, file_list, shown_pieces
from printkit.preview.search import PieceFinder
from printkit.preview.subject import Subject, errors_of
from printkit.preview.targets import Targets, is_faulty
from printkit.preview.words import page_language, page_phrases

# Held while drawing, since render contexts and fonts keep state as they draw.
DRAWING = threading.RLock()
_PICTURES_KEPT = 2_000
# On the longer side: enough for a card at the page's largest size.
_PIXELS = 1024


class Thumbnails:
    """Reduces photographs for the screen. In full, each card would be megabytes to send and decode."""

    def __init__(self, earlier: "Thumbnails | None" = None) -> None:
        """Takes over the `earlier` ones' bitmaps."""
        self._bitmaps: dict[Bitmap, Bitmap] = earlier._bitmaps if earlier else {}
        self._shared: dict[Node, Node] = {}

    def page(self, page: Page) -> Page:
        return replace(page, nodes=tuple(map(self._node, page.nodes)))

    def _node(self, node: Node) -> Node:
        if isinstance(node, Image) and max(node.bitmap.width, node.bitmap.height) > _PIXELS:
            if node.bitmap not in self._bitmaps:
                self._bitmaps[node.bitmap] = _reduced(node.bitmap)
            return replace(node, bitmap=self._bitmaps[node.bitmap])
        if not isinstance(node, Group):
            return node
        if node in self._shared:
            return self._shared[node]
        children = tuple(map(self._node, node.children))
        group = node if children == node.children else replace(node, children=children)
        if node.shared:
            self._shared[node] = group
        return group


def _reduced(bitmap: Bitmap) -> Bitmap:
    image = bitmap.pixels((_PIXELS, _PIXELS))
    image.thumbnail((_PIXELS, _PIXELS), reducing_gap=1)
    # Only transparency needs PNG, which is several times larger for a photograph.
    if bitmap.mode.endswith("A"):
        return Bitmap.of(image)
    image.save(file := io.BytesIO(), "JPEG", quality=88)
    return Bitmap("jpeg", file.getvalue(), *image.size, bitmap.mode)


class View(NamedTuple):
    """One of the page's tabs. `lang` is the game's language, and `words` the page's."""

    tab: str
    lang: str
    words: str = ""


class Snapshot:
    """A design as it was read at one moment. Raises if a component cannot be drawn at all."""

    def __init__(self, subject: Subject, design: Design, earlier: "Snapshot | None" = None) -> None:
        """The fonts and art of the `earlier` one are still good, and are not read again."""
        self.subject = subject
        self.design = design
        self.id = secrets.token_hex(8)
        self.languages = self.design.pick_languages(subject.lang)
        self.pictures: dict[str, Page] = {}
        self.settings = subject.settings(self.design)
        # Read here, so that a wrong flag is refused at the start.
        if self.settings.only:
            parse_only(self.design, self.settings.only)
        self._baseline = subject.baseline(self.design)
        beside = earlier._first if earlier else None
        self._first: RenderContext = RenderContext(
            self.design, self.languages[0], self.settings.ink, beside=beside
        )
        self._thumbnails: Thumbnails = Thumbnails(earlier._thumbnails if earlier else None)
        self._copies: dict[str, PlannedCopy] = {}
        self._finder = cache(PieceFinder)
        self._galleries: dict[tuple[str, str, str], list[Gallery]] = {}
        self._fingerprints = Fingerprints()
        self.titles = {code: self.design.title(code) for code in self.languages}
        self.language_names = {code: self.design.language(code).name or code for code in self.languages}
        for gallery in self.galleries(View("pieces", self.languages[0])):
            _try_drawing(gallery)

    def known_language(self, lang: str) -> str:
        """An edit may take away the language that the page is showing."""
        return lang if lang in self.languages else self.languages[0]

    def _copy(self, lang: str) -> PlannedCopy:
        lang = self.known_language(lang)
        if lang not in self._copies:
            context = self._first
            if lang != context.lang:
                context = RenderContext(self.design, lang, context.ink, beside=context)
            self._copies[lang] = PlannedCopy(context, self.settings, self._baseline)
        return self._copies[lang]

    def galleries(self, view: View) -> list[Gallery]:
        """A view's galleries, which are planned when first asked for."""
        tab, lang, words = view
        key = tab, self.known_language(lang), page_language(words).code
        if key not in self._galleries:
            self._galleries[key] = TABS[tab](self._copy(lang), page_phrases(words))
        return self._galleries[key]

    def overview(self, view: View, query: str) -> dict[str, Any]:
        """A view's galleries, undrawn. `found` holds the places of the pieces that match a `query`."""
        keys = ("name", "title", "note", "length", "across", "size", "rtl")
        tab, lang, words = view
        galleries = []
        for gallery in self.galleries(view):
            galleries.append({key: getattr(gallery, key) for key in keys})
        overview: dict[str, Any] = {"galleries": galleries, "errors": []}
        copy = self._copy(lang)
        if tab == "make":
            overview["shopping"] = copy.shopping(page_language(words))
            overview["files"] = file_list(copy.plan, page_phrases(words))
            if copy.plan.rules:
                say = page_phrases(words)
                name = f"rules-{copy.context.lang}.html"
                overview["files"].append(
                    {"name": name, "title": say("web_rules"), "note": say("web_rules_note")}
                )
        elif tab == "pieces" and query.strip():
            overview["found"] = self._finder(copy.context).find(query)
        return overview

    def tiles(self, view: View, name: str, places: Iterable[int], lines: Collection[str]) -> dict[str, Any]:
        """The tiles that can be drawn, those that `failed`, and the errors met so far in this language."""
        tiles: dict[int, dict[str, Any]] = {}
        failed = {}
        errors = []
        gallery = {each.name: each for each in self.galleries(view)}.get(name)
        for place in places:
            if gallery and 0 <= place < gallery.length:
                tile = {"caption": gallery.caption(place), "id": gallery.ids[place] if gallery.ids else None}
                try:
                    sides, pages = gallery.draw(place, lines)
                    tiles[place] = {**tile, "pictures": list(map(self._picture, sides, pages))}
                except Exception as error:
                    failed[place] = tile
                    errors += errors_of(error)
        met = self._copy(view.lang).context.findings
        errors += [finding for finding in met if finding.level == "error"]
        return {"tiles": tiles, "failed": failed, "errors": errors}

    def language_of_fault(self, lang: str, name: str, place: int) -> str:
        """`lang`, unless the piece is sound in it and faulty in another."""
        lang = self.known_language(lang)
        for code in (lang, *self.languages):
            if is_faulty(self._copy(code).context, name, place):
                return code
        return lang

    def with_targets(self, findings: Iterable[Finding]) -> list[dict[str, Any]]:
        """Findings as the page takes them: with their pieces, and their `layer`, the place less the row."""
        records = []
        for finding in findings:
            layer = str(finding.place.for_piece(None))
            records.append({**finding.as_json(), "targets": self._targets.of(finding), "layer": layer})
        return records

    def rows(self) -> dict[str, Any]:
        """Every piece in brief, by which the page lists a reprint and follows a piece through an edit."""
        components = {}
        for name, component in self.design.components.items():
            shown = shown_pieces(self._first.faces(name))
            components[name] = {
                "titles": {lang: component_title(self.design, component, lang) for lang in self.languages},
                "ids": [item.id for item, _ in shown],
                "copies": [item.copies for item, _ in shown],
                "keys": [_key(item, copy) for item, copy in shown],
            }
        return {"components": components}

    @cached_property
    def _targets(self) -> Targets:
        return Targets(self._first)

    def _picture(self, side: str, page: Page) -> dict[str, Any]:
        """Named by its fingerprint, so that the browser fetches only what an edit has changed."""
        page = self._thumbnails.page(page)
        name = f"{self._fingerprints.of([page.nodes])}-{page.width:.2f}x{page.height:.2f}.svg"
        self.pictures.pop(name, None)
        self.pictures[name] = page
        if len(self.pictures) > _PICTURES_KEPT:
            del self.pictures[next(iter(self.pictures))]
        return {"side": side, "src": f"/pictures/{name}", "width": page.width, "height": page.height}


def _key(item: Item, copy: int) -> str:
    """What stays the same when a piece moves: an id of its own, or else what it holds."""
    if "id" in item.fields:
        return f"#{item.id} {copy}"
    held = repr((item.fields, copy)).encode()
    return hashlib.blake2s(held, digest_size=8).hexdigest()


def _try_drawing(gallery: Gallery) -> None:
    """A fault that both ends of a component show is its layers', and not just one row's."""
    if gallery.length:
        try:
            gallery.draw(0, ())
        except Exception as first:
            try:
                gallery.draw(gallery.length - 1, ())
            except Exception:
                raise first from None
