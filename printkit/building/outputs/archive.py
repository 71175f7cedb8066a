"""`pack/<design>.zip`: a guide in each language, and just the files that it names."""

import shutil
import zipfile
from pathlib import Path

from printkit.building.outputs.copy_plan import CopyPlan, plan_copy
from printkit.building.outputs.cutters import NOTES
from printkit.building.outputs.guide.pages import zip_guide
from printkit.building.outputs.pack import FOLDER, plan_packs, write_packs
from printkit.building.plan import BuildPlan
from printkit.core.output_folder import OutputFolder


def write_pack(build: BuildPlan, folder: OutputFolder) -> None:
    """Writes the pack's PDFs and the zip, once the build's other files are in `folder`."""
    packs = plan_packs(build)
    write_packs(build, folder, packs)
    members: dict[str, Path | bytes] = {}
    for lang, pack in packs.items():
        members |= _members(plan_copy(build, lang, pack), folder)
    if members:
        _write_zip(folder, f"{FOLDER}/{build.design.name}.zip", members)


def _members(plan: CopyPlan, folder: OutputFolder) -> dict[str, Path | bytes]:
    """One language's files, by their names in the zip."""
    members: dict[str, Path | bytes] = {}
    if plan.guide in folder.names:
        # The guide in the output folder names other files, and speaks to someone at a terminal.
        members[plan.guide] = zip_guide(plan)
    elif NOTES in folder.names:
        # A reprint has no guide to give a cutting machine's sizes.
        members[NOTES] = folder.staged(NOTES)
    for file in plan.files:
        members[file.zip_name] = folder.staged(file.path)
    for cut_file in plan.cut_files:
        members[cut_file.path] = folder.staged(cut_file.path)
    if plan.rules:
        members[plan.rules] = folder.staged(plan.rules)
    return members


def _write_zip(folder: OutputFolder, path: str, members: dict[str, Path | bytes]) -> None:
    """With no date, system or compressor of its own, so that the same files give the same bytes."""
    with folder.open(path) as file, zipfile.ZipFile(file, "w") as archive:
        for name, source in members.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3
            entry.external_attr = 0o100644 << 16
            if isinstance(source, bytes):
                archive.writestr(entry, source)
                continue
            entry.file_size = source.stat().st_size
            with source.open("rb") as data, archive.open(entry, "w") as member:
                shutil.copyfileobj(data, member)
