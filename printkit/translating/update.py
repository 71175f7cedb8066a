"""`translate`: write or update the file that a translator fills in."""

import os
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from printkit import resources
from printkit.booklet.source import booklet_source
from printkit.errors import Finding, InputError
from printkit.files.writing import write_file
from printkit.language.catalogues import CODE
from printkit.language.messages.catalogue import usual_plurals
from printkit.language.messages.po_file import PoFile, po_name
from printkit.language.messages.po_syntax import format_po, read_po
from printkit.loading.loader import DesignSource, as_design
from printkit.translating.merging import merged
from printkit.translating.report import Progress, entry_findings, progress, record_booklet
from printkit.translating.spreadsheet import format_sheet, take_in


class Translation(NamedTuple):
    """`files` are the PO file and, if one was asked for, the spreadsheet."""

    lang: str
    files: tuple[Path, ...]
    progress: Progress
    findings: tuple[Finding, ...]


def translate(design: DesignSource, lang: str, *, sheet: str | os.PathLike[str] | None = None) -> Translation:
    """Write every text that `lang` lacks into `languages/<lang>.po`, keeping the work that is there.

    `sheet` is an XLSX file with the same texts. What was typed into it since it was written is taken in.
    """
    design, lang = as_design(design), lang.strip()
    language, separator, rest = lang.replace("_", "-").partition("-")
    spelt = {code.lower().replace("_", "-"): code for code in design.languages}
    lang = spelt.get((language + separator + rest).lower(), language.lower() + lang[len(language) :])
    if not CODE.fullmatch(lang):
        raise InputError("--lang", f'"{lang}" is not a language code. Give one, such as de or pt-BR.')
    if design.folder.is_relative_to(resources.DESIGNS):
        remedy = f"Copy it with `printkit new DIR --from {design.name}`, and translate the copy."
        raise InputError(design.name, f"a bundled design is not written to. {remedy}")
    path, plurals = design.folder / po_name(lang), usual_plurals(lang, design.folder)
    if not path.resolve().is_relative_to(design.folder.resolve()):
        raise InputError(po_name(lang), "this leads out of the design's folder. Remove the link.")
    before = read_po(design.folder, lang, plurals) if path.exists() else PoFile(plurals)
    design = design.with_po_files({lang: before})
    if (design.folder / "rules").is_dir():
        # If it cannot be read, its translations must not be put away as unused.
        booklet_source(design, lang)
    findings, book = record_booklet(design, lang), design.books[lang]
    if sheet is not None:
        take_in(Path(sheet), book, lang)
    po = merged(book)
    files = {path: format_po(po, lang, design.title(design.languages[0])).encode()}
    if sheet is not None:
        files[Path(sheet)] = format_sheet(po, book, design.language(lang))
    for file, data in files.items():
        write_file(file, data)
    saved = read_po(design.folder, lang, plurals)
    entries = [replace(entry, line=read.line) for entry, read in zip(po.entries, saved.entries, strict=True)]
    book.entries |= {entry.message: entry for entry in saved.retired}
    findings += entry_findings(design, lang, [entry for entry in entries if entry.is_begun])
    return Translation(lang, tuple(files), progress(book, entries), tuple(findings))
