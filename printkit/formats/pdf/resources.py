"""The named things that drawing commands refer to. Equal things are stored once."""

import hashlib
import re
from collections.abc import Iterable

from printkit.formats.numbers import number, numbers
from printkit.formats.pdf.extent import Extent
from printkit.formats.pdf.objects import PdfObjects

_PREFIXES = {"Font": "F", "XObject": "X", "ExtGState": "G", "Shading": "S", "Pattern": "P"}
_NAME = re.compile(r"/[FXGSP]\d+(?= )")


class Resources:
    def __init__(self, document: PdfObjects) -> None:
        self.document = document
        self.translucent = False
        self._names: dict[tuple[str, str], str] = {}
        self._named: dict[str, tuple[str, str]] = {}
        self._forms: dict[bytes, str] = {}

    def name(self, kind: str, source: str) -> str:
        """The name for a resource, given as PDF source or as a reference."""
        if (kind, source) not in self._names:
            name = self._names[kind, source] = f"/{_PREFIXES[kind]}{len(self._names)}"
            self._named[name] = kind, source
        return self._names[kind, source]

    def state(self, source: str) -> str:
        """The command that sets some kind of transparency."""
        self.translucent = True
        return f"{self.name('ExtGState', f'<<{source}>>')} gs "

    def opacity(self, value: float) -> str:
        share = number(max(value, 0))
        return self.state(f"/ca {share}/CA {share}") if value < 1 else ""

    def form(self, content: str, extent: Extent, group: str = "") -> str:
        """A reference to a drawing of its own. With a colour space as `group`, it is blended as a whole."""
        data, box = content.encode("latin-1"), numbers(extent)
        key = hashlib.sha256(f"{box}{group}\n".encode() + data).digest()
        if key not in self._forms:
            used = self.entries(name for name in dict.fromkeys(_NAME.findall(content)) if name in self._named)
            listed = "".join(f"/{kind}{names}" for kind, names in used.items())
            entries = {
                "Type": "/XObject",
                "Subtype": "/Form",
                "BBox": f"[{box}]",
                "Resources": f"<<{listed}>>",
            }
            if group:
                entries["Group"] = f"<</S/Transparency/I true/CS{group}>>"
            self._forms[key] = self.document.add_stream(entries, data)
        return self._forms[key]

    def entries(self, names: Iterable[str] | None = None) -> dict[str, str]:
        """A resource dictionary for some names, or for all."""
        kinds: dict[str, list[str]] = {}
        for name in self._named if names is None else names:
            kind, source = self._named[name]
            kinds.setdefault(kind, []).append(f"{name} {source}")
        return {kind: "<<{}>>".format("\n".join(listed)) for kind, listed in kinds.items()}
