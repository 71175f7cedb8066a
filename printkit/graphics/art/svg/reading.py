"""Reads an SVG file as vectors, or prepares it for resvg when vectors cannot show it."""

import hashlib
import math
import pickle

import msgspec

from printkit.core import limits, workers
from printkit.core.colors import Color
from printkit.graphics import geometry, scene
from printkit.graphics.art.model import Art, Effects
from printkit.graphics.art.svg import outlines, values
from printkit.graphics.art.svg.builder import Builder
from printkit.graphics.art.svg.document import Document
from printkit.graphics.art.svg.off_page import is_mostly_off_page
from printkit.graphics.art.svg.pictures import Folders, SvgPictures, has_pictures
from printkit.graphics.art.svg.standalone import standalone
from printkit.graphics.art.svg.tree import Element, Tree
from printkit.graphics.formats.pdf.painter import recorded_form
from printkit.graphics.geometry import is_flat

# What a browser gives a picture that states no size.
_DEFAULT_SIZE = 300.0, 150.0
_SVG_IN_SVG = 4
# Bytes of memory to an element that is not packed.
_ELEMENT_WEIGHT = 2_000
# A smaller SVG is read sooner than a process starts.
_WORTH_A_PROCESS = 16_000
_OFF_PAGE = (
    "most or all of its drawing lies off its page, and is not printed. Fit the page to the drawing "
    "(Inkscape: Edit > Resize Page to Selection), or delete or clip what lies outside."
)


def load_svg(data: bytes, color: Color | None, lang: str, folders: Folders, *, ahead: bool) -> Art:
    """An SVG file as art, from the cache if it is there. Nobody waits yet for a file read `ahead`."""

    def read() -> Art | None:
        if ahead and len(data) > _WORTH_A_PROCESS:
            return workers.in_subprocess(_vectors, data, color, lang)
        return _vectors(data, color, lang)

    return workers.cached(("svg", data, color, lang), read) or read_svg(Tree(data), color, lang, folders)


def _vectors(data: bytes, color: Color | None, lang: str) -> Art | None:
    """None for an SVG that places pictures, as they may change while it does not."""
    tree = Tree(data)
    if has_pictures(tree):
        return None
    return read_svg(tree, color, lang)


def read_svg(tree: Tree, color: Color | None, lang: str, folders: Folders | None = None) -> Art:
    """A parsed SVG as art. It can link to pictures only if it has `folders`. Raises `ValueError`."""
    stated = _stated_size(tree.root)
    document = Document(tree, stated or _DEFAULT_SIZE, color, lang)
    pictures = SvgPictures(folders, document.warnings.setdefault)
    content = scene.Group(tuple(Builder(document, pictures).picture()))
    density = _least_density(content)
    if stated:
        x, y, width, height = 0.0, 0.0, *stated
    else:
        x, y, width, height = outlines.node_bounds(content) or (0, 0, 0, 0)
    if document.has_effects and not stated:
        # Only resvg knows how far text and blurs reach.
        document.size = max(x + width, _DEFAULT_SIZE[0]), max(y + height, _DEFAULT_SIZE[1])
        x, y, width, height = 0, 0, *document.size
    if min(width, height) < 1 / limits.COORDINATE:
        raise ValueError("the SVG has no size. Give its <svg> element a viewBox.")
    if stated and is_mostly_off_page(content, stated):
        document.warnings[_OFF_PAGE] = None
    children = content.children
    if x or y:
        children = (scene.Group(children, geometry.translation(-x, -y)),)
    clip = geometry.rect_path((0, 0, width, height))
    effects = None
    if document.has_effects:
        effects = _effects(document, pictures, lang, 0)
    weight = pictures.weight + _ELEMENT_WEIGHT * len(tree.elements)
    if children and not pictures.weight:
        digest = hashlib.sha256(msgspec.msgpack.encode((children, clip))).hexdigest()[:32]
        children = packed = scene.Packed(pickle.dumps(children), digest, clip, recorded_form(children, clip))
        weight = len(packed.pickled) + sum(len(data) for _, data in packed.form)
    if effects:
        weight += len(effects.source)
    pixels = None
    if density:
        pixels = math.ceil(width * density - 1e-6), math.ceil(height * density - 1e-6)
    return Art(
        node=scene.Group((scene.Group(children, clip=clip),), shared=True),
        width=width,
        height=height,
        pixels=pixels,
        warnings=tuple(document.warnings),
        uses_color=_uses_color(document),
        uses_lang=any("systemLanguage" in element.attributes for element in tree.elements),
        effects=effects,
        weight=weight,
    )


def _effects(document: Document, pictures: SvgPictures, lang: str, depth: int) -> Effects:
    inner: list[Effects] = []

    def rewrite(data: bytes) -> bytes:
        """As in a browser, an SVG that is placed as an image can link to no file."""
        if depth == _SVG_IN_SVG:
            raise ValueError(f"SVG files nest past the limit of {_SVG_IN_SVG}. Import it as objects.")
        tree = Tree(data)
        document.spend(len(tree.elements))
        placed = Document(tree, _stated_size(tree.root) or _DEFAULT_SIZE, None, lang)
        own = SvgPictures(None, placed.warnings.setdefault)
        Builder(placed, own).picture()
        inner.append(_effects(placed, own, lang, depth + 1))
        document.warnings |= placed.warnings
        return inner[-1].source.encode()

    source, letters, families = standalone(document, lambda link: pictures.embedded(link, rewrite))
    for placed_effects in inner:
        letters += placed_effects.letters
        families += placed_effects.families
    return Effects(source, letters, families)


def _uses_color(document: Document) -> bool:
    root = document.styles.computed(document.tree.root, {"color": "given"})
    return document.tree.names_current_color and root.get("color") == "given"


def _stated_size(root: Element) -> geometry.Point | None:
    """The size that the outermost element gives. Its `viewBox` supplies a side that is left out."""
    box = values.view_box(root.get("viewBox"))
    width = _absolute_length(root.get("width"))
    height = _absolute_length(root.get("height"))
    if width is not None and height is not None:
        return width, height
    if not box:
        return None
    scale: float = 1
    if width:
        scale = width / box[2]
    elif height:
        scale = height / box[3]
    return box[2] * scale, box[3] * scale


def _absolute_length(text: str) -> float | None:
    """None for a length that depends on where the picture is shown."""
    if text in ("", "auto") or text.endswith(("%", "vw", "vh", "vmin", "vmax")):
        return None
    return values.length(text)


def _least_density(content: scene.Group) -> float | None:
    """Pixels to a unit in the coarsest bitmap. Also refuses transforms that multiply out of all range."""
    densities = []
    for leaf, matrix in outlines.leaves(content, geometry.IDENTITY):
        if matrix is not geometry.IDENTITY and not all(abs(value) <= limits.COORDINATE for value in matrix):
            raise ValueError(f"its transforms scale past the limit of {limits.COORDINATE:,}. Apply them.")
        if isinstance(leaf, scene.Image):
            placed = geometry.chain(leaf.matrix, matrix)
            if not is_flat(placed):
                densities.append(leaf.bitmap.width / math.hypot(*placed[:2]))
                densities.append(leaf.bitmap.height / math.hypot(*placed[2:4]))
    return min(densities, default=None)
