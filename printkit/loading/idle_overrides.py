"""`--set` values that nothing reads. The schema cannot tell, where a table takes any key."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

import msgspec

from printkit import limits
from printkit.design.columns import COUNT_FIELDS
from printkit.design.model import Design
from printkit.errors import Finding, InputError, suggest
from printkit.files.reading import find_file, read_bytes
from printkit.language.messages.usage import texts_in
from printkit.loading.overrides import Change

_FREE_KEY = re.compile(
    r"(?:rules|values|palette|styles|groups)\.([^.]+).*|components\..*\.(?:fields|items\.\d+)\.([^.]+)"
)
_ALWAYS_READ = {"engine", "id", "edges", *COUNT_FIELDS}


def idle_overrides(design: Design, changes: Sequence[Change]) -> Iterator[Finding]:
    words = _words(design) if changes else set()
    engine = str(design.rules.get("engine") or "")
    for change in changes:
        where = f"--set {change.key}"
        if change.is_removal and not change.existed:
            remedy = suggest(change.key.rpartition(".")[2], change.beside)
            yield Finding("warning", where, f"there is no such key to remove. {remedy}", "no-effect")
        elif not change.is_removal and (found := _FREE_KEY.fullmatch(change.key)):
            name = found[1] or found[2]
            untranslated = re.sub(f"_({'|'.join(design.languages)})$", "", name)
            if {name, untranslated} & (words | _ALWAYS_READ) or not name.isidentifier():
                continue
            hint = suggest(name, change.beside, listed=0) if not change.existed else ""
            # An installed engine may read any of them, even one that the design does not give.
            if engine and not engine.endswith(".py") and not hint.startswith("Did"):
                continue
            message = f'nothing in the design reads "{name}", so this has no effect. {hint or "Remove it."}'
            yield Finding("warning", where, message, "no-effect")


def _words(design: Design) -> set[str]:
    """Every word in the design's values, its items, its booklets and its program."""
    texts = list(texts_in(msgspec.to_builtins(design.source, enc_hook=str)))
    texts += (
        str(cell)
        for part in design.components.values()
        for item in part.items
        for cell in item.fields.values()
    )
    for pattern in ("rules/*.md", "languages/**/*.toml", "*.py"):
        for path in design.folder.glob(pattern):
            with suppress(InputError, ValueError):
                inside = find_file(design.folder, path.relative_to(design.folder).as_posix())
                texts.append(read_bytes(inside, path.name, limits.TEXT_FILE_BYTES).decode(errors="ignore"))
    return set(re.findall(r"\w+", " ".join(texts)))
