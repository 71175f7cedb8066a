"""`translate`: write or update the file that a translator fills in."""

import os
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from printkit.booklet.source import booklet_source
from printkit.building.translating.merging import merged
from printkit.building.translating.report import Progress, entry_findings, progress, record_booklet
from printkit.building.translating.spreadsheet import TranslatorSheet
from printkit.core import resources
from printkit.core.errors import Finding, InputError
from printkit.core.files import write_file
from printkit.faces.loading import DesignSource, as_design
from printkit.games.words import translated_words
from printkit.language.catalogues import CODE
from printkit.language.lookup import TranslationLookup
from printkit.language.po_catalogue import usual_plurals
from printkit.language.po_file import HOW_TO, PoFile, po_name
from printkit.language.po_syntax import format_po, read_po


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
    findings, lookup = record_booklet(design, lang), design.lookups[lang]
    # The words of its game.py are for the screen alone, so a build and a check never miss them.
    translated_words(design, lang)
    if _is_foreign(before, lookup):
        cause = "none of its texts is in this game, so it was not written by translate, and is left as it is."
        raise InputError(po_name(lang), f"{cause} Move it away.")
    files: dict[Path, bytes] = {}
    if sheet is None:
        po = merged(lookup)
    else:
        workbook = TranslatorSheet(Path(sheet), lookup, design.language(lang))
        workbook.take_in()
        po = workbook.with_taken_edits(merged(lookup))
        files[Path(sheet)] = workbook.updated(po)
        findings += workbook.findings
    # The PO file goes first: the sheet may lose a text only once the PO file has it as a comment.
    files = {path: format_po(po, lang, design.title(design.languages[0])).encode(), **files}
    for file, data in files.items():
        # A link, such as one into a shared folder, stays a link.
        write_file(file.resolve() if file.is_symlink() else file, data)
    saved = read_po(design.folder, lang, plurals)
    entries = [replace(entry, line=read.line) for entry, read in zip(po.entries, saved.entries, strict=True)]
    lookup.entries |= {entry.message: entry for entry in saved.retired}
    findings += entry_findings(design, lang, [entry for entry in entries if entry.is_begun])
    return Translation(lang, tuple(files), progress(lookup, entries), tuple(findings))


def _is_foreign(po: PoFile, lookup: TranslationLookup) -> bool:
    """Is this the PO file of something else? Merging would put all its entries away as obsolete."""
    if not po.entries or HOW_TO[:40] in po.comment:
        return False
    return not any(entry.message in lookup.places for entry in po.entries)
