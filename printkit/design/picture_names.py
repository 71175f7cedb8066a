"""Reads the order, the copies and the backs of a folder's pictures from their names."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".svg", ".webp", ".gif", ".tif", ".tiff")

_GAP = r"[\s_.,-]"
_COUNT = (
    rf"(?i)(?:^|{_GAP}+|{_GAP}*[(\[])(?:[x×х] ?(\d{{1,5}})|(\d{{1,5}})[x×х])(?:[)\]]|(?={_GAP}|$))"
    rf"|{_GAP}*\[(?:(?:face|front),\s*)?(\d{{1,5}})\]"
)
_SIDE = r"(?P<side>back(?:side|s)?|rear|reverse|front|face)"
_SIDE_LAST = (
    rf"(?i)(?P<name>.*?)(?:^|{_GAP}+|{_GAP}*[(\[]|(?<=\d)|(?<=card)|(?-i:(?<=[a-z])(?=[A-Z]))){_SIDE}[)\]]?"
)
_SIDE_FIRST = rf"(?i){_SIDE}(?:{_GAP}+|(?=\d))(?P<name>.+)"
# A back that is named so goes with every front.
_ANY_CARD = re.compile(r"|cards?|deck|default|common|shared|all|0+", re.I)
_SIDE_FOLDERS = {"front": "front", "fronts": "front", "faces": "front", "back": "back", "backs": "back"}


class NamedPicture(NamedTuple):
    """A front. `name` is the file's, less its ending and its marks. `back` is a file, or empty."""

    file: str
    name: str
    copies: int
    back: str


class _Parts(NamedTuple):
    """A picture's file name, taken apart. fronts/ and backs/ count as the `folder` that holds them."""

    path: PurePosixPath
    folder: PurePosixPath
    whole: str
    name: str
    copies: int
    side: str


def natural_key(name: str) -> list[str | int]:
    """Puts `card 2` before `card 10`, in any digits and any case."""
    parts = re.split(r"(\d{1,30})", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def named_pictures(files: Iterable[str]) -> list[NamedPicture]:
    """The fronts among `files`, which are paths with `/`, in natural order."""
    pictures = [_parts(file) for file in sorted(files, key=_order)]
    front_names, families, back_names = set(), set(), set()
    for picture in pictures:
        if picture.side == "back":
            back_names.add((picture.folder, picture.name.casefold()))
        else:
            front_names.add((picture.folder, picture.name.casefold()))
            families.add((picture.folder, _family(picture.name)))
    backs: dict[tuple[PurePosixPath, str], str] = {}
    fronts = []
    for picture in pictures:
        name = picture.name.casefold()
        key = (picture.folder, name)
        if picture.side != "back":
            # Set off by a space, as in Cold Front, the word is a mark only if a back answers to it.
            if picture.side and " " in picture.whole and key not in back_names:
                picture = picture._replace(name=picture.whole)
            fronts.append(picture)
        elif key in front_names or (key in families and not _ANY_CARD.fullmatch(name)):
            backs[key] = str(picture.path)
        elif _ANY_CARD.fullmatch(name) or name == picture.folder.name.casefold():
            backs[picture.folder, ""] = str(picture.path)
        else:
            # It backs nothing, so it is a card such as Strike Back.
            fronts.append(picture._replace(name=picture.whole))
    return [NamedPicture(str(each.path), each.name, each.copies, _back_of(each, backs)) for each in fronts]


def _order(file: str) -> tuple[list[list[str | int]], str]:
    return [natural_key(part) for part in PurePosixPath(file).with_suffix("").parts], file


def _parts(file: str) -> _Parts:
    path = PurePosixPath(file)
    whole = path.stem
    copies = 1
    count = re.search(_COUNT, whole)
    if count:
        rest = (whole[: count.start()] + whole[count.end() :]).strip(" _.,-")
        # A name that is nothing else, such as x2, is a multiplier card.
        if rest:
            whole = rest
            copies = int(count[1] or count[2] or count[3])
    folder = path.parent
    side = _SIDE_FOLDERS.get(folder.name.casefold(), "")
    if side:
        folder = folder.parent
    name = whole
    sided = re.fullmatch(_SIDE_LAST, whole) or re.fullmatch(_SIDE_FIRST, whole)
    if sided and sided["side"].lower() in ("front", "face"):
        side = "front"
        name = sided["name"] or whole
    elif sided:
        side = "back"
        name = sided["name"]
    return _Parts(path, folder, whole, name, copies, side)


def _family(name: str) -> str:
    """`spell` for `spell_07` and `spell-fire`."""
    return re.split(rf"{_GAP}|\d", name.casefold())[0]


def _back_of(front: _Parts, backs: dict[tuple[PurePosixPath, str], str]) -> str:
    """Its own back, or its family's, or the nearest folder's."""
    keys = [(front.folder, front.name.casefold()), (front.folder, _family(front.name))]
    keys += [(above, "") for above in front.path.parents]
    for key in keys:
        if key in backs:
            return backs[key]
    return ""
