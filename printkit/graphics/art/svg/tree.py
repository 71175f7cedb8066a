"""Parses an SVG file as a tree of elements, within limits and with nothing fetched."""

import copy
import re
import zlib
from urllib.parse import unquote
from xml.parsers import expat

from printkit.core import limits

SVG = "http://www.w3.org/2000/svg"
XML_SPACE = "http://www.w3.org/XML/1998/namespace space"
_GZIP = b"\x1f\x8b"
_UTF16 = (b"\xff\xfe", b"\xfe\xff")
_XLINK = "http://www.w3.org/1999/xlink href"


class Element:
    """`tag` is a bare name for SVG's own elements, and `namespace name` for an editor's."""

    __slots__ = ("attributes", "children", "line", "parent", "tag", "tail", "text")

    def __init__(self, tag: str, attributes: dict[str, str], parent: "Element | None", line: int) -> None:
        self.tag = tag
        self.attributes = attributes
        self.parent = parent
        self.line = line
        self.children: list[Element] = []
        # The words before its first child, and those after its end.
        self.text = self.tail = ""

    def get(self, name: str, default: str = "") -> str:
        return self.attributes.get(name, default).strip()

    @property
    def words(self) -> str:
        """Its own, without those inside its children."""
        return self.text + "".join(child.tail for child in self.children)

    def having(self, attributes: dict[str, str]) -> "Element":
        """A copy with these attributes changed."""
        changed = copy.copy(self)
        changed.attributes = self.attributes | attributes
        return changed


def is_svg(data: bytes) -> bool:
    """Is this an SVG file? The content decides, as files are often saved under the wrong ending."""
    return data.startswith((_GZIP, *_UTF16)) or data[:4096].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")


class Tree:
    """An SVG's elements, in the order of the file and by id. Raises `ValueError` with a remedy."""

    def __init__(self, data: bytes) -> None:
        self.elements: list[Element] = []
        self.ids: dict[str, Element] = {}
        self.has_linked_styles = False
        self._open: list[Element] = []
        self._declarations = 0
        data = _unzipped(data)
        self._parse(data)
        self.names_current_color = b"currentcolor" in data.replace(b"\0", b"").lower()
        self.root = self.elements[0]
        if self.root.tag != "svg":
            raise ValueError("this is not an SVG picture. Save it as SVG, PNG or JPEG.")
        self._sizes: dict[Element, tuple[int, int]] = {}
        self._measure(self.root, 0)

    def linked(self, reference: str) -> Element | None:
        """The element of this file that `#id` or `url(#id)` names."""
        found = re.match(r"""(?:url\(\s*+["']?)?#([^"')]*)""", reference)
        if not found:
            return None
        name = found[1].strip()
        if name not in self.ids and "%" in name:
            name = unquote(name)
        return self.ids.get(name)

    def _parse(self, data: bytes) -> None:
        if len(data) > limits.SVG_BYTES:
            raise ValueError(f"the SVG is past the limit of {limits.SVG_BYTES / 1e6:g} MB. Simplify it.")
        # One element can hold any number of attributes, so the parser would not be stopped in time.
        check_size(data.count(b"=") // 20, 0)
        self._ampersands = data.count(b"&")
        parser = self._parser = expat.ParserCreate(namespace_separator=" ")
        parser.buffer_text = parser.specified_attributes = True
        parser.buffer_size = len(data) + 1
        parser.StartElementHandler = self._start
        parser.EndElementHandler = lambda _: self._open.pop()
        parser.CharacterDataHandler = self._write
        parser.EntityDeclHandler = lambda name, _, value, *rest: self._declare(value)
        parser.AttlistDeclHandler = lambda *_: self._declare("")
        parser.ProcessingInstructionHandler = self._instruct
        try:
            parser.Parse(data.lstrip(), True)
        except expat.ExpatError as error:
            raise ValueError(f"the SVG is damaged ({error}). Save it again.") from None
        except (LookupError, UnicodeError, ValueError) as error:
            if "encoding" not in str(error) and not isinstance(error, UnicodeError):
                raise
            raise ValueError("the SVG's encoding cannot be read. Save it as UTF-8.") from None

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        check_size(len(self.elements) + 1, 0)
        check_depth(len(self._open))
        if _XLINK in attributes:
            attributes.setdefault("href", attributes[_XLINK])
        parent = self._open[-1] if self._open else None
        element = Element(name.removeprefix(SVG + " "), attributes, parent, self._parser.CurrentLineNumber)
        if parent:
            parent.children.append(element)
        if "id" in attributes:
            self.ids.setdefault(attributes["id"], element)
        self.elements.append(element)
        self._open.append(element)

    def _write(self, text: str) -> None:
        holder = self._open[-1]
        if holder.children:
            holder.children[-1].tail += text
        else:
            holder.text += text

    def _instruct(self, target: str, _: str) -> None:
        self.has_linked_styles |= target == "xml-stylesheet"

    def _declare(self, value: str | None) -> None:
        """Illustrator names its namespaces and styles by short entities, so those are allowed."""
        self._declarations += 1
        if value is None:
            raise ValueError("an entity refers to another file, which is never read. Save it as plain SVG.")
        if re.search("[&%][^\\s;]{1,200};", re.sub("&(?:amp|lt|gt|quot|apos);", "", value)):
            raise ValueError("entities within entities are past the limit on nesting. Save it as plain SVG.")
        if self._declarations > limits.SVG_ENTITIES or len(value) * self._ampersands > limits.SVG_BYTES:
            raise ValueError(
                f"its entities are past the limit of {limits.SVG_ENTITIES:,}, or of "
                f"{limits.SVG_BYTES / 1e6:g} MB when written out. Save it as plain SVG."
            )

    def _measure(self, element: Element, depth: int) -> tuple[int, int]:
        """Elements and characters of path data with every `use` written out, before any is drawn."""
        if element not in self._sizes:
            check_depth(depth)
            count = 1
            characters = len(element.get("d")) + len(element.get("points"))
            children = element.children
            if element.tag == "use" and (target := self.linked(element.get("href"))):
                children = [target]
            for child in children:
                child_count, child_characters = self._measure(child, depth + 1)
                count += child_count
                characters += child_characters
            check_size(count, characters)
            self._sizes[element] = count, characters
        return self._sizes[element]


def check_size(elements: int, characters: int) -> None:
    """Refuse an SVG with too many elements, or too many characters of path data."""
    if elements > limits.SVG_ELEMENTS or characters > limits.PATH_CHARACTERS:
        raise ValueError(
            f"the SVG, with its clones, is past the limit of {limits.SVG_ELEMENTS:,} elements or "
            f"{limits.PATH_CHARACTERS:,} characters of paths. Simplify it, or export it as PNG."
        )


def check_depth(depth: int) -> None:
    """Refuse elements that nest too deeply, as those that refer to themselves do."""
    if depth > limits.SVG_DEPTH:
        raise ValueError(
            f"groups, clones or clips refer to themselves, or nest past the limit of {limits.SVG_DEPTH}. "
            "Ungroup or unlink them."
        )


def _unzipped(data: bytes) -> bytes:
    if not data.startswith(_GZIP):
        return data
    try:
        return zlib.decompressobj(31).decompress(data, limits.SVG_BYTES + 1)
    except zlib.error:
        raise ValueError("the compressed SVG is damaged. Save it again.") from None
