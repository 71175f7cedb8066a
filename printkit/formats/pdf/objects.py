"""A PDF file's objects. This is the only module that touches reportlab's object model."""

import hashlib
import zlib
from collections.abc import Mapping
from typing import Any, BinaryIO

from reportlab.pdfbase import pdfdoc

# Values are numbers or PDF source, such as "/Page" or "12 0 R".
Entries = Mapping[str, str | int]
# Twice as quick as the usual level, for files that are about a tenth larger.
_COMPRESSION = 3


def text_string(text: str) -> str:
    """Any text as a PDF string. In hexadecimal, none of it can be taken for syntax."""
    return f"<FEFF{text.encode('utf-16-be', 'replace').hex()}>"


class _Stream(pdfdoc.PDFStream):
    def format(self, document: Any) -> bytes:
        # reportlab leaves out this line end, so some readers would take the data's last byte for it.
        source: bytes = super().format(document)
        return source.removesuffix(b"endstream\n") + b"\nendstream\n"


class PdfObjects:
    """Each method that adds an object returns the reference to it."""

    def __init__(self) -> None:
        self._pdf: Any = pdfdoc.PDFDocument(invariant=1, pdfVersion=(1, 7))
        # The file's ID is a digest of its objects. reportlab's own would start from SOURCE_DATE_EPOCH.
        self._pdf.signature = hashlib.md5(usedforsecurity=False)  # type: ignore[attr-defined]
        self._reserved: dict[str, Any] = {}

    def add(self, entries: Entries) -> str:
        return self._refer(self._dictionary(entries))

    def add_stream(self, entries: Entries, data: bytes) -> str:
        """`data` is compressed now, unless the entries name the filter that it is already in."""
        if "Filter" not in entries:
            entries, data = {**entries, "Filter": "/FlateDecode"}, zlib.compress(data, _COMPRESSION)
        self._pdf.updateSignature(data)
        return self._refer(_Stream(self._dictionary(entries), data))

    def reserve(self) -> str:
        """A dictionary that can be referred to now, and filled later."""
        dictionary = self._dictionary({})
        reference = self._refer(dictionary)
        self._reserved[reference] = dictionary
        return reference

    def fill(self, reference: str, entries: Entries) -> None:
        self._reserved.pop(reference).dict.update(self._dictionary(entries).dict)

    def save(self, file: BinaryIO, catalog: Entries, info: Entries) -> None:
        self._pdf.Catalog, self._pdf.info = self._dictionary(catalog), self._dictionary(info)
        file.write(self._pdf.format())

    def _refer(self, thing: Any) -> str:
        return str(self._pdf.Reference(thing).format(self._pdf), "ascii")

    def _dictionary(self, entries: Entries) -> Any:
        values = {key: str(value).encode("ascii") for key, value in entries.items()}
        self._pdf.updateSignature(b" ".join(values.values()))
        dictionary = pdfdoc.PDFDictionary(values)
        dictionary.multiline = False
        return dictionary
