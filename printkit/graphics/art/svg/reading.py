"""Reads an SVG file as vectors, or prepares it for resvg when vectors cannot show it."""

import contextlib
import hashlib
import math
import pickle
import re
from collections.abc import Callable, Iterator
from xml.etree import ElementTree

import msgspec

from printkit.core import limits, workers
from printkit.core.colors import Color
from printkit.graphics import geometry, scene
from printkit.graphics.art.model import Art, Effects
from printkit.graphics.art.svg import values
from printkit.graphics.art.svg.builder import Builder, Folders, SvgPictures, has_pictures, paper_of
from printkit.graphics.art.svg.css_filters import written_out
from printkit.graphics.art.svg.document import Document
from printkit.graphics.art.svg.morphology import AREA
from printkit.graphics.art.svg.styles import GEOMETRY, Style
from printkit.graphics.art.svg.tree import SVG, XML_SPACE, Element, Tree
from printkit.graphics.art.svg.values import SHAPES
from printkit.graphics.formats.pdf.painter import recorded_form
from printkit.graphics.geometry import Box, Matrix, Path, Point, is_flat

# Whether an SVG's drawing lies on its page, outside which nothing is printed.


# A drawing that fills its page was cropped on purpose, unless hardly any of it shows.
_FILLED, _HARDLY_ANY = 0.75, 0.02
_RECTANGLE_SEGMENTS = 6
_UNIT_SQUARE = geometry.rect_path((0, 0, 1, 1))


def is_mostly_off_page(drawing: scene.Node, size: Point) -> bool:
    """By the boxes round its parts. A background says nothing of where the drawing is."""
    page = (0, 0, *size)
    whole_area = shown_area = 0.0
    shown_corners: list[Point] = []
    for box, is_rectangle in _parts(drawing, geometry.IDENTITY, None):
        x, y, width, height = shown = _overlap(box, page)
        if is_rectangle and _area(shown) >= 0.99 * _area(page):
            continue
        whole_area += _area(box)
        shown_area += _area(shown)
        if _area(shown):
            shown_corners += [(x, y), (x + width, y + height)]
    if shown_corners and _area(geometry.bounds(shown_corners)) >= _FILLED * _area(page):
        return shown_area < _HARDLY_ANY * whole_area
    return shown_area < whole_area / 2


def _parts(node: scene.Node, matrix: Matrix, clip: Box | None) -> Iterator[tuple[Box, bool]]:
    """The box of each shape and picture, less what the file clips away, and whether it may be a rectangle."""
    if isinstance(node, scene.Group):
        if node.matrix:
            matrix = geometry.chain(node.matrix, matrix)
        if node.clip:
            clip = _overlap(_box(node.clip, matrix), clip)
        for child in node.children:
            yield from _parts(child, matrix, clip)
    elif isinstance(node, scene.Image):
        yield _overlap(_box(_UNIT_SQUARE, geometry.chain(node.matrix, matrix)), clip), True
    elif isinstance(node, scene.Shape):
        box = _box(node.path, matrix, node.stroke.width if node.stroke else 0)
        yield _overlap(box, clip), len(node.path) <= _RECTANGLE_SEGMENTS and not _is_curved(node.path)


def _is_curved(path: Path) -> bool:
    return any(segment[0] == "C" for segment in path)


def _box(path: Path, matrix: Matrix, pen: float = 0) -> Box:
    """Round its points and handles, which is near enough and quick."""
    numbers = [number for segment in path for number in segment[1:]]
    xs, ys = numbers[::2], numbers[1::2]
    left, top = min(xs) - pen / 2, min(ys) - pen / 2
    return geometry.moved_box((left, top, max(xs) + pen / 2 - left, max(ys) + pen / 2 - top), matrix)


def _overlap(box: Box, clip: Box | None) -> Box:
    return geometry.overlap_of(box, clip) if clip else box


def _area(box: Box) -> float:
    return math.prod(box[2:])


# An SVG as resvg is given it: styles written into each element, and no link to any other file.


_LEFT_OUT = frozenset("style script metadata title desc foreignObject flowRoot".split())
_SETTLED = frozenset("style class href systemLanguage requiredFeatures".split())
_EMS = re.compile(r"[-0-9.]+e[mx]")
_COLORS = ("fill", "stroke", "color", "stop-color", "flood-color", "lighting-color")


def standalone(document: Document, embed: Callable[[str], str]) -> Effects:
    """After the builder has been through it. `embed` turns a link to a picture into its data."""
    tree, styles, size = document.tree, document.styles, document.size
    letters: set[str] = set()
    families: dict[tuple[str, ...], None] = {}
    filters: list[ElementTree.Element] = []

    def copy(element: Element, parent: Style, shown: bool) -> ElementTree.Element:
        style = styles.computed(element, parent)
        shown = shown and style.get("display") != "none"
        own = _properties(document, element, style)
        if shown and element.tag in SHAPES:
            own |= document.dashes(styles.resolved(element, style), style, size)
        attributes = {
            # resvg knows these units, and a clone's font may have another size.
            name: element.get(name) if _EMS.fullmatch(element.get(name)) and name not in style else value
            for name, value in styles.resolved(element, style).attributes.items()
            if " " not in name
            and name not in _SETTLED
            and (name in GEOMETRY or name not in styles.declared(element))
        }
        if "filter" in own and (box := document.filtered_boxes.get(element)):
            own["filter"] = written_out(element.tag, style, box, filters)
            attributes[AREA] = repr(box[2] * box[3])
        attributes["style"] = ";".join(f"{name}:{value}" for name, value in own.items())
        if element in document.transforms:
            name = "gradientTransform" if element.tag.endswith("Gradient") else "transform"
            attributes[name] = f"matrix({' '.join(map(repr, document.transforms[element]))})"
        if XML_SPACE in element.attributes:
            attributes["xml:space"] = element.attributes[XML_SPACE]
        link = element.get("href")
        if element.tag != "image" and (target := tree.linked(link)):
            attributes["href"] = "#" + target.attributes["id"]
        elif element.tag in ("image", "feImage") and shown and link and (data := embed(link)):
            attributes["href"] = data
        node = ElementTree.Element(element.tag, attributes)
        node.text = element.text
        for child in element.children:
            if " " not in child.tag and child.tag not in _LEFT_OUT and document.applies(child):
                node.append(copy(child, style, shown))
                node[-1].tail = child.tail
        if shown and element.tag in ("text", "tspan", "textPath") and (words := element.words.split()):
            letters.update(*words)
            names = style.get("font-family", "serif").split(",")
            families[tuple(name.strip(" '\"") for name in names)] = None
        return node

    root = copy(tree.root, document.base, True)
    whole = {"width": repr(size[0]), "height": repr(size[1])}
    root.attrib |= {"x": "0", "y": "0"} | whole
    page = ElementTree.Element("svg", whole | document.base | {"xmlns": SVG, "font-size": "16"})
    if (paper := paper_of(styles.computed(tree.root, {}))) != "none":
        ElementTree.SubElement(page, "rect", whole | {"fill": _plain_color(paper)})
    page.extend([root, *filters])
    return Effects(ElementTree.tostring(page, "unicode"), "".join(sorted(letters)), tuple(families))


def _properties(document: Document, element: Element, style: Style) -> Style:
    """What the element declares, in the forms that resvg reads as a browser does."""
    declared = document.styles.declared(element)
    own = {
        name: "inherit" if value == "inherit" else style[name]
        for name, value in declared.items()
        if name in style and name[0] != "-" and name not in GEOMETRY
    }
    for name in _COLORS:
        if name in own:
            own[name] = _plain_color(own[name])
    for name in "filter", "mask":
        if name in own and not document.is_effect(name, own[name]):
            del own[name]
    if element in document.transforms:
        own = {name: value for name, value in own.items() if not name.startswith("transform")}
    if element.tag == "symbol" and document.shows_symbols_whole:
        own.setdefault("overflow", "visible")
    return own


def _plain_color(text: str) -> str:
    with contextlib.suppress(values.Unreadable):
        color, opacity = values.color(text)
        return f"{color.hex}{round(opacity * 255):02X}"
    return text


# An SVG file → art.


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
    apart = ahead and len(data) > _WORTH_A_PROCESS
    return workers.cached(
        ("svg", data, color, lang),
        lambda: workers.in_subprocess(_vectors, data, color, lang) if apart else _vectors(data, color, lang),
    ) or read_svg(Tree(data), color, lang, folders)


def _vectors(data: bytes, color: Color | None, lang: str) -> Art | None:
    """None for an SVG that places pictures, as they may change while it does not."""
    tree = Tree(data)
    return None if has_pictures(tree) else read_svg(tree, color, lang)


def read_svg(tree: Tree, color: Color | None, lang: str, folders: Folders | None = None) -> Art:
    """Raises `ValueError`."""
    stated = _stated_size(tree.root)
    document = Document(tree, stated or _DEFAULT_SIZE, color, lang)
    pictures = SvgPictures(folders, document.warnings.setdefault)
    content = scene.Group(tuple(Builder(document, pictures).picture()))
    density = _least_density(content)
    x, y, width, height = (0, 0, *stated) if stated else values.node_bounds(content) or (0, 0, 0, 0)
    if document.has_effects and not stated:
        # Only resvg knows how far text and blurs reach.
        document.size = max(x + width, _DEFAULT_SIZE[0]), max(y + height, _DEFAULT_SIZE[1])
        x, y, width, height = 0, 0, *document.size
    if min(width, height) < 1 / limits.COORDINATE:
        raise ValueError("the SVG has no size. Give its <svg> element a viewBox.")
    if stated and is_mostly_off_page(content, stated):
        document.warnings[_OFF_PAGE] = None
    children = (scene.Group(content.children, geometry.translation(-x, -y)),) if x or y else content.children
    clip = geometry.rect_path((0, 0, width, height))
    effects = _effects(document, pictures, lang, 0) if document.has_effects else None
    weight = pictures.weight + _ELEMENT_WEIGHT * len(tree.elements)
    if children and not pictures.weight:
        digest = hashlib.sha256(msgspec.msgpack.encode((children, clip))).hexdigest()[:32]
        children = packed = scene.Packed(pickle.dumps(children), digest, clip, recorded_form(children, clip))
        weight = len(packed.pickled) + sum(len(data) for _, data in packed.form)
    return Art(
        scene.Group((scene.Group(children, clip=clip),), shared=True),
        width,
        height,
        (math.ceil(width * density - 1e-6), math.ceil(height * density - 1e-6)) if density else None,
        tuple(document.warnings),
        uses_color=_uses_color(document),
        uses_lang=any("systemLanguage" in element.attributes for element in tree.elements),
        effects=effects,
        weight=weight + (len(effects.source) if effects else 0),
    )


def _effects(document: Document, pictures: SvgPictures, lang: str, depth: int) -> Effects:
    inner: list[Effects] = []

    def settle(data: bytes) -> bytes:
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

    source, letters, families = standalone(document, lambda link: pictures.embedded(link, settle))
    return Effects(
        source,
        letters + "".join(each.letters for each in inner),
        sum((each.families for each in inner), families),
    )


def _uses_color(document: Document) -> bool:
    root = document.styles.computed(document.tree.root, {"color": "given"})
    return document.tree.names_current_color and root.get("color") == "given"


def _stated_size(root: Element) -> geometry.Point | None:
    box = values.view_box(root.get("viewBox"))
    width, height = (
        None
        if text in ("", "auto") or text.endswith(("%", "vw", "vh", "vmin", "vmax"))
        else values.length(text)
        for text in (root.get("width"), root.get("height"))
    )
    if width is not None and height is not None:
        return width, height
    if not box:
        return None
    scale = width / box[2] if width else height / box[3] if height else 1
    return box[2] * scale, box[3] * scale


def _least_density(content: scene.Group) -> float | None:
    """Pixels to a unit in the coarsest bitmap. Also refuses transforms that multiply out of all range."""
    densities = []
    for leaf, matrix in values.leaves(content, geometry.IDENTITY):
        if matrix is not geometry.IDENTITY and not all(abs(value) <= limits.COORDINATE for value in matrix):
            raise ValueError(f"its transforms scale past the limit of {limits.COORDINATE:,}. Apply them.")
        if isinstance(leaf, scene.Image) and not is_flat(placed := geometry.chain(leaf.matrix, matrix)):
            densities += [
                leaf.bitmap.width / math.hypot(*placed[:2]),
                leaf.bitmap.height / math.hypot(*placed[2:4]),
            ]
    return min(densities, default=None)
