"""The pack's PDFs, and the zip that holds them with the guides, the rules and any cut files."""

import shutil
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from printkit.files.output_folder import OutputFolder
from printkit.formats.pdf import write_pdf
from printkit.job.job import Job
from printkit.outputs.pack.plan import FOLDER, Pack, PackFile
from printkit.scene import Page
from printkit.sheets.machines import MACHINES

_FLIPS: dict[str, Literal["long", "short"]] = {"long": "long", "short": "short"}


def write_pack(job: Job, folder: OutputFolder, packs: Mapping[str, Pack]) -> None:
    """Once the build's other files are in `folder`."""
    files: dict[str, tuple[PackFile, str]] = {}
    for lang, pack in packs.items():
        for file in pack.files:
            files.setdefault(file.path, (file, lang))
    job.expect(sum(len(file.leaves) for file, _ in files.values()))
    for file, lang in files.values():
        _write_file(job, folder, file, lang)
    wanted: tuple[str, ...] = ("guide-", "rules-", f"{FOLDER}/")
    if job.settings.sheet_options().marks in MACHINES:
        wanted += ("cut/",)
    if files:
        names = sorted(name for name in folder.names if name.startswith(wanted))
        _write_zip(folder, f"{FOLDER}/{job.design.name}.zip", names)


def _write_file(job: Job, folder: OutputFolder, file: PackFile, lang: str) -> None:
    def pages() -> Iterator[Page]:
        for leaf in file.leaves:
            yield from file.pages(leaf)
            job.advance()

    marks = [(name.removesuffix(".pdf"), numbers[0] - 1, 0) for name, numbers in file.holds.items()]
    title = f"{job.design.title(lang)}: {file.feed.file.removesuffix('.pdf')}"
    with folder.open(file.path) as pdf:
        write_pdf(
            pages(),
            pdf,
            title=title,
            lang=lang,
            bookmarks=marks,
            image_dpi=job.settings.image_dpi,
            duplex=_FLIPS.get(file.feed.sides),
        )


def _write_zip(folder: OutputFolder, path: str, names: Sequence[str]) -> None:
    """With no date, system or compressor of its own, so that the same files give the same bytes."""
    with folder.open(path) as file, zipfile.ZipFile(file, "w") as archive:
        for name in names:
            source, entry = folder.staged(name), zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            entry.file_size = source.stat().st_size
            with source.open("rb") as data, archive.open(entry, "w") as member:
                shutil.copyfileobj(data, member)
