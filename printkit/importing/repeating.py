"""Keeps an import's plan with its design, and repeats the import without losing what the user changed.

Beside the plan, import.json records what the import wrote. Where the folder differs from that record, the
user has changed it, and the change stays. All else follows the new plan.
"""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar

import msgspec
import tomlkit
from msgspec import Struct

from printkit.building.starter import DESIGN_FILE, refuse_if_used
from printkit.core import interrupts, limits
from printkit.core.errors import InputError
from printkit.core.files import parse_toml, read_bytes, read_text
from printkit.design.picture_names import PICTURE_SUFFIXES, named_pictures
from printkit.graphics.geometry import Box
from printkit.importing.cutting import digest_of
from printkit.importing.messages import ImportFinding, ImportRefused, warning
from printkit.importing.outlines import is_within, middle_of
from printkit.importing.places import Plan, plan_from_json
from printkit.importing.sources import Sources

K = TypeVar("K")
Row = dict[str, str]

PLAN_FILE = "import.json"
EARLIER_PLAN_FILE = "import-before.json"
# Files in which a user may name a picture.
_TEXT_SUFFIXES = (".toml", ".csv", ".tsv", ".md")


class WrittenPicture(Struct, frozen=True, array_like=True):
    """A picture file as the import wrote it, and where it was cut from."""

    digest: str
    page: int
    box: Box
    side: str


class Written(Struct, frozen=True):
    """What an import wrote, by each file's name in the design's folder."""

    texts: dict[str, str] = {}
    pictures: dict[str, WrittenPicture] = {}


class _Record(Struct):
    written: Written = Written()


def plan_file(plan: Plan, written: Written) -> bytes:
    """The text of import.json. Each page and each place has a line, so that a person can edit them."""
    entries = []
    for key, value in {**msgspec.structs.asdict(plan), "written": written}.items():
        if key in ("pages", "places"):
            text = "[\n" + ",\n".join(f"    {_json(each)}" for each in value) + "\n  ]"
        else:
            text = _json(value)
        entries.append(f'  "{key}": {text}')
    return ("{\n" + ",\n".join(entries) + "\n}\n").encode()


def _json(value: object) -> str:
    return msgspec.json.format(msgspec.json.encode(value), indent=0).decode()


def table_text(columns: Sequence[str], rows: Iterable[Row], delimiter: str = ",") -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, extrasaction="ignore", delimiter=delimiter, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def saved_plan(folder: Path) -> Plan | None:
    """The plan that an import left in a design's folder, if one did. Raises `ImportRefused`."""
    path = folder / PLAN_FILE
    if not path.is_file():
        return None
    return plan_from_json(read_text(path, str(path)), str(path))


def earlier_import(folder: Path, sources: Sources) -> "EarlierImport | None":
    """None for a new or empty folder. Refuses any other, unless it was imported from some of these files."""
    plan = saved_plan(folder)
    if plan is None:
        try:
            refuse_if_used(folder)
        except InputError as error:
            raise ImportRefused(error.where, "folder-in-use", {"cause": error.message}) from None
        return None
    names = {page.file for page in plan.pages}
    digests = {page.digest for page in plan.pages}
    if not any(page.file in names or page.digest in digests for page in sources.pages):
        raise ImportRefused(str(folder), "other-sources", {"file": min(names, default="other files")})
    return EarlierImport(folder, plan)


def has_same_files(plan: Plan, sources: Sources) -> bool:
    """Are these the files that the plan was made for, whatever they are called now?"""
    return [page.digest for page in plan.pages] == [page.digest for page in sources.pages]


class EarlierImport:
    """A folder that an import made, with whatever the user has done to it since."""

    def __init__(self, folder: Path, plan: Plan) -> None:
        self.plan = plan
        self._folder = folder
        self._record = read_text(folder / PLAN_FILE, str(folder / PLAN_FILE))
        try:
            self._written = msgspec.json.decode(self._record, type=_Record).written
        except msgspec.DecodeError as error:
            raise ImportRefused(str(folder / PLAN_FILE), "bad-list", {"cause": str(error)}) from None
        # The design may be a stranger's, whose record must not lead out of the folder.
        for name in (*self._written.texts, *self._written.pictures):
            is_in_art = name in self._written.texts or len(PurePosixPath(name).parts) > 2
            if not is_in_art or not (folder / name).resolve().is_relative_to(folder.resolve()):
                raise ImportRefused(
                    str(folder / PLAN_FILE), "bad-list", {"cause": f"{name} is no file of ours"}
                )
        self._stems = {_stem(name) for name in self._written.pictures}
        self._stems |= {_stem(path.relative_to(folder).as_posix()) for path in folder.glob("art/*/*")}
        self._kept: list[str] = []

    # Names

    def names_of(self, pictures: Mapping[K, WrittenPicture]) -> dict[K, str]:
        """The earlier name of each picture that has one: by its pixels, or else by where it was cut from."""
        unclaimed = dict(self._written.pictures)
        by_digest = {(old.side, old.digest): name for name, old in unclaimed.items()}
        names = {}
        for key, new in pictures.items():
            name = by_digest.pop((new.side, new.digest), None)
            if name:
                names[key] = name
                del unclaimed[name]
        for key, new in pictures.items():
            for name, old in unclaimed.items() if key not in names else ():
                if (old.page, old.side) == (new.page, new.side) and is_within(middle_of(new.box), old.box):
                    names[key] = name
                    del unclaimed[name]
                    break
        return names

    def has_stem(self, name: str) -> bool:
        """Is or was there a picture of this name, with any suffix?"""
        return _stem(name) in self._stems

    def has_table(self, component: str) -> bool:
        return f"{component}.csv" in self._written.texts

    def own_components(self) -> set[str]:
        """The names of the components that the user has added."""
        return set(_components(self._text(DESIGN_FILE))) - set(
            _components(self._written.texts.get(DESIGN_FILE))
        )

    def is_changed(self, name: str) -> bool:
        """Is there a picture of this name, other than the one that the import wrote?"""
        path = self._folder / name
        if not path.exists():
            return False
        old = self._written.pictures.get(name)
        return not old or digest_of(read_bytes(path, name, limits.IMAGE_BYTES)) != old.digest

    # Writing

    def repeat(
        self, plan: Plan, new: Written, pictures: Mapping[str, Path], staging: Path
    ) -> list[ImportFinding]:
        """Brings the folder up to date. `pictures` are the new files, which wait in `staging`."""
        texts = {}
        for name, text in new.texts.items():
            texts[name] = self._merged_design(new) if name == DESIGN_FILE else self._merged_table(name, text)
        gone = []
        for name in self._written.texts.keys() - new.texts.keys():
            if self._text(name) == self._written.texts[name] and name not in texts[DESIGN_FILE]:
                gone.append(name)
        mentions = self._mentions(texts, gone)
        moves = {name: path for name, path in pictures.items() if self._is_to_write(name, new, mentions)}
        # A component that stays only for the user's sake may read its pictures by a pattern.
        extra = set(_components(texts[DESIGN_FILE])) - set(_components(new.texts[DESIGN_FILE]))
        for name in self._written.pictures.keys() - new.pictures.keys():
            if (
                name not in mentions
                and PurePosixPath(name).parts[1] not in extra
                and not self.is_changed(name)
            ):
                gone.append(name)

        files = {name: text.encode() for name, text in texts.items() if text != self._text(name)}
        if plan.places != self.plan.places:
            files[EARLIER_PLAN_FILE] = self._record.encode()
        files[PLAN_FILE] = plan_file(plan, new)
        for name, data in files.items():
            moves[name] = staging / name
            moves[name].write_bytes(data)
        with interrupts.postponed():
            for name, path in moves.items():
                (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
                path.replace(self._folder / name)
            for name in gone:
                (self._folder / name).unlink(missing_ok=True)
        return [warning("change-kept", file=name) for name in dict.fromkeys(self._kept)]

    def _is_to_write(self, name: str, new: Written, mentions: str) -> bool:
        old = self._written.pictures.get(name)
        if self.is_changed(name):
            if not old or old.digest != new.pictures[name].digest:
                self._kept.append(name)
            return False
        # Deleting a picture is how a card is taken out of a deck that has no table.
        is_deleted = old is not None and not (self._folder / name).exists()
        return not is_deleted or name in mentions

    def _mentions(self, texts: Mapping[str, str], gone: Sequence[str]) -> str:
        """All the text that the design will have."""
        parts = list(texts.values())
        for path in self._folder.rglob("*"):
            name = path.relative_to(self._folder).as_posix()
            if path.suffix in _TEXT_SUFFIXES and path.is_file() and name not in texts and name not in gone:
                parts.append(path.read_text("utf-8", errors="replace"))
        return "\n".join(parts)

    def _text(self, name: str) -> str | None:
        path = self._folder / name
        return read_text(path, str(path)) if path.exists() else None

    def _merged_design(self, new: Written) -> str:
        """Key by key, so that the user's own keys, comments and components stay as they are."""
        text = self._text(DESIGN_FILE)
        if text is None:
            return new.texts[DESIGN_FILE]
        theirs = _components(text, str(self._folder / DESIGN_FILE))
        before = _components(self._written.texts.get(DESIGN_FILE))
        after = _components(new.texts[DESIGN_FILE])
        document: Any = tomlkit.parse(text)
        fresh: Any = tomlkit.parse(new.texts[DESIGN_FILE])["components"]
        components = document.setdefault("components", tomlkit.table(is_super_table=True))
        for name in after:
            if name not in theirs and name not in before:
                components[name] = fresh[name]
            elif name not in theirs:
                if after[name] != before[name]:
                    self._kept.append(DESIGN_FILE)
            else:
                self._merge_keys(components[name], fresh[name], before.get(name, {}))
        for name in before.keys() & theirs.keys() - after.keys():
            table = f"{name}.csv"
            if theirs[name] == before[name] and self._text(table) == self._written.texts.get(table):
                del components[name]
            else:
                self._kept.append(DESIGN_FILE)
        return tomlkit.dumps(document)

    def _merge_keys(self, component: Any, fresh: Any, before: Mapping[str, Any]) -> None:
        theirs = component.unwrap()
        after = fresh.unwrap()
        for key in dict.fromkeys([*after, *before]):
            if after.get(key) in (before.get(key), theirs.get(key)):
                continue
            if theirs.get(key) != before.get(key):
                self._kept.append(DESIGN_FILE)
            elif key in after:
                component[key] = fresh[key]
            else:
                del component[key]

    def _merged_table(self, name: str, new_text: str) -> str:
        """Cell by cell, so that the user's counts, columns and rows stay, and so does their order."""
        text = self._text(name)
        old_text = self._written.texts.get(name, "")
        if text is None and not old_text:
            # Until now the pictures' names were the table, and the user may have added or renamed some.
            art = f"art/{_stem(name)}/"
            present = [path.relative_to(self._folder).as_posix() for path in (self._folder / art).rglob("*")]
            text = _table_of_names(present)
            old_text = _table_of_names(file for file in self._written.pictures if file.startswith(art))
        if text is None or text == old_text:
            return new_text
        if new_text == old_text:
            return text
        delimiter = max(",;\t", key=text.partition("\n")[0].count)
        columns, theirs = _read_table(text, delimiter)
        if "file" not in columns or any(None in row for row in theirs):
            self._kept.append(name)
            return text
        new_columns, new_rows = _read_table(new_text)
        before = _keyed(_read_table(old_text)[1])
        after = _keyed(new_rows)
        rows = []
        for key, row in _keyed(theirs).items():
            old = before.get(key)
            if old and key in after:
                for column in dict.fromkeys([*new_columns, *old]):
                    if row.get(column, "") == old.get(column, ""):
                        row[column] = after[key].get(column, "")
            elif old and _filled_cells(row) == _filled_cells(old):
                continue
            elif old:
                self._kept.append(name)
            rows.append(row)
        known = before.keys() | _keyed(theirs).keys()
        rows += [row for key, row in after.items() if key not in known]
        return table_text(list(dict.fromkeys([*columns, *new_columns])), rows, delimiter)


def _stem(name: str) -> str:
    return name.removesuffix(PurePosixPath(name).suffix)


def _components(text: str | None, where: str = DESIGN_FILE) -> dict[str, Any]:
    return dict(parse_toml(text or "", where).get("components", {}))


def _read_table(text: str, delimiter: str = ",") -> tuple[list[str], list[Row]]:
    reader = csv.DictReader(io.StringIO(text, newline=""), delimiter=delimiter, restval="")
    rows = list(reader)
    return list(reader.fieldnames or []), rows


def _table_of_names(files: Iterable[str]) -> str:
    pictures = named_pictures(file for file in files if file.lower().endswith(PICTURE_SUFFIXES))
    rows = [{"file": each.file, "back": each.back, "count": str(each.copies)} for each in pictures]
    return table_text(["file", "back", "count"], rows)


def _keyed(rows: Iterable[Row]) -> dict[tuple[str, int], Row]:
    """By the front's picture, and by which of that picture's rows it is: one front may have several backs."""
    keyed: dict[tuple[str, int], Row] = {}
    for row in rows:
        occurrence = 0
        while (_stem(row["file"]), occurrence) in keyed:
            occurrence += 1
        keyed[_stem(row["file"]), occurrence] = row
    return keyed


def _filled_cells(row: Row) -> Row:
    return {column: cell for column, cell in row.items() if cell}
