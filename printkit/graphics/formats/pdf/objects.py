"""A PDF file's objects, written as they come. Only this module touches reportlab's object model."""

import hashlib
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, BinaryIO

import deflate
import msgspec
from reportlab.pdfbase import pdfdoc

from printkit.graphics.scene import Streams

# Values are numbers or PDF source, such as "/Page" or "12 0 R".
Entries = Mapping[str, str | int]
# Higher levels take much longer, for files that are hardly smaller.
_COMPRESSION = 2
_REFERENCE = re.compile(r"(\d+) 0 R")
# How the pages of a part refer to the page tree of the file that they will join.
PAGE_TREE = "0 0 R"
_PART_OBJECT = msgspec.msgpack.Decoder(tuple[str, dict[str, str], bytes])


def text_string(text: str) -> str:
    """Any text as a PDF string. In hexadecimal, none of it can be taken for syntax."""
    return f"<FEFF{text.encode('utf-16-be', 'replace').hex()}>"


@lru_cache(maxsize=64)
def _layout(*keys: str) -> bytes:
    """A dictionary with a gap for each value. Page after page has the same keys."""
    dictionary: Any = pdfdoc.PDFDictionary({key: f"%({key})s".encode() for key in keys})
    dictionary.multiline = False
    return bytes(dictionary.format(None))


class PdfObjects:
    """Each method that adds an object returns the reference to it."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._pdf: Any = pdfdoc.PDFDocument(invariant=1)
        self._offsets: list[int] = []
        self._position = 0
        # The references of the streams that parts have brought, by their digests.
        self._joined_streams: dict[bytes, str] = {}
        # The file's ID is a digest of its objects.
        self._signature = hashlib.md5(usedforsecurity=False)
        self._write(pdfdoc.PDFFile((1, 7)).format(self._pdf))

    def add(self, entries: Entries) -> str:
        reference = self.reserve()
        self.fill(reference, entries)
        return reference

    def add_stream(self, entries: Entries, data: bytes) -> str:
        """`data` is compressed now, unless the entries name the filter that it is already in."""
        if "Filter" not in entries:
            entries = {**entries, "Filter": "/FlateDecode"}
            data = bytes(deflate.zlib_compress(data, _COMPRESSION))
        return self._add_compressed(entries, data)

    def _add_compressed(self, entries: Entries, data: bytes) -> str:
        reference = self.reserve()
        self.fill(reference, {**entries, "Length": len(data)}, b"\nstream\n", data, b"\nendstream")
        return reference

    def add_recorded(self, streams: Streams) -> str:
        """The reference is to the last of them."""
        references: list[str] = []
        for entries, data in streams:
            moved = {}
            for key, value in entries.items():
                moved[key] = _REFERENCE.sub(lambda found: references[int(found[1])], str(value))
            references.append(self._add_compressed(moved, data))
        return references[-1]

    def add_part(self, part: BinaryIO, tree: str) -> list[str]:
        """Add the objects of a `PdfPart` under new numbers, and give the references to its pages."""
        renumbered = {PAGE_TREE: tree}

        def new_reference(old: str) -> str:
            if old not in renumbered:
                renumbered[old] = self.reserve()
            return renumbered[old]

        pages = []
        while length := int.from_bytes(part.read(8)):
            old, entries, stream = _PART_OBJECT.decode(part.read(length))
            for key, value in entries.items():
                entries[key] = _REFERENCE.sub(lambda found: new_reference(found[0]), value)
            if stream and old not in renumbered:
                digest = hashlib.sha256(repr(entries).encode() + stream).digest()
                if digest in self._joined_streams:
                    renumbered[old] = self._joined_streams[digest]
                    continue
                self._joined_streams[digest] = new_reference(old)
            self.fill(new_reference(old), entries, stream)
            if entries.get("Type") == "/Page":
                pages.append(renumbered[old])
        return pages

    def reserve(self) -> str:
        """A dictionary that can be referred to now, and filled later."""
        self._offsets.append(0)
        return f"{len(self._offsets)} 0 R"

    def fill(self, reference: str, entries: Entries, *stream: bytes) -> None:
        number = int(reference.partition(" ")[0])
        self._offsets[number - 1] = self._position
        values = {key.encode(): str(value).encode("ascii") for key, value in entries.items()}
        self._write(b"%d 0 obj\n" % number + _layout(*entries) % values, *stream, b"\nendobj\n")

    def finish(self, catalog: Entries, info: Entries) -> None:
        """Write the catalogue, the table of objects and the trailer."""
        root = self.add(catalog).encode()
        about = self.add(info).encode()
        size = len(self._offsets) + 1
        digest = self._signature.hexdigest()
        identity = f"[<{digest}><{digest}>]".encode()
        trailer = pdfdoc.PDFTrailer(self._position, Size=size, Root=root, Info=about, ID=identity)
        table = b"".join([b"%010d 00000 n \n" % offset for offset in self._offsets])
        self._write(b"xref\n0 %d\n0000000000 65535 f \n" % size, table, trailer.format(self._pdf))

    def _write(self, *parts: bytes) -> None:
        for part in parts:
            self._file.write(part)
            self._position += len(part)
            self._signature.update(deflate.crc32(part).to_bytes(4))


class PdfPart(PdfObjects):
    """Objects for `add_part`, in a file of our own that only it reads."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._offsets = []

    def fill(self, reference: str, entries: Entries, *stream: bytes) -> None:
        texts = {key: str(value) for key, value in entries.items()}
        data = msgspec.msgpack.encode((reference, texts, b"".join(stream)))
        self._file.writelines([len(data).to_bytes(8), data])


class Recording(PdfObjects):
    """Streams for `add_recorded` to put into any file. They refer to each other by their index."""

    def __init__(self) -> None:
        self.streams: Streams = []

    def _add_compressed(self, entries: Entries, data: bytes) -> str:
        self.streams.append((dict(entries), data))
        return f"{len(self.streams) - 1} 0 R"
