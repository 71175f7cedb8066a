"""What the names of a folder's pictures say of their order, their copies and their backs."""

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
    """`folder` is where it belongs: fronts/ and backs/ count as the folder that holds them."""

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
    fronts = [picture for picture in pictures if picture.side != "back"]
    own = {(picture.folder, picture.name.casefold()) for picture in fronts}
    families = {(picture.folder, _family(picture.name)) for picture in fronts}
    backed = {(each.folder, each.name.casefold()) for each in pictures if each.side == "back"}
    backs: dict[tuple[PurePosixPath, str], str] = {}
    faces = []
    for picture in pictures:
        folder, name = picture.folder, picture.name.casefold()
        if picture.side != "back":
            # Set off by a space, as in Cold Front, the word is a mark only if a back answers to it.
            is_title = picture.side and " " in picture.whole and (folder, name) not in backed
            faces.append(picture._replace(name=picture.whole) if is_title else picture)
        elif (folder, name) in own or ((folder, name) in families and not _ANY_CARD.fullmatch(name)):
            backs[folder, name] = str(picture.path)
        elif _ANY_CARD.fullmatch(name) or name == folder.name.casefold():
            backs[folder, ""] = str(picture.path)
        else:
            # It backs nothing, so it is a card such as Strike Back.
            faces.append(picture._replace(name=picture.whole))
    return [NamedPicture(str(face.path), face.name, face.copies, _back_of(face, backs)) for face in faces]


def _order(file: str) -> tuple[list[list[str | int]], str]:
    return [natural_key(part) for part in PurePosixPath(file).with_suffix("").parts], file


def _parts(file: str) -> _Parts:
    path = PurePosixPath(file)
    whole, count = path.stem, 1
    # A name that is nothing else, such as x2, is a multiplier card.
    if (found := re.search(_COUNT, whole)) and (
        rest := (whole[: found.start()] + whole[found.end() :]).strip(" _.,-")
    ):
        whole, count = rest, int(found[1] or found[2] or found[3])
    by_folder = _SIDE_FOLDERS.get(path.parent.name.casefold(), "")
    folder = path.parent.parent if by_folder else path.parent
    sided = re.fullmatch(_SIDE_LAST, whole) or re.fullmatch(_SIDE_FIRST, whole)
    if not sided:
        return _Parts(path, folder, whole, whole, count, by_folder)
    side = "front" if sided["side"].lower() in ("front", "face") else "back"
    return _Parts(path, folder, whole, sided["name"] or (whole if side == "front" else ""), count, side)


def _family(name: str) -> str:
    """`spell` for `spell_07` and `spell-fire`."""
    return re.split(rf"{_GAP}|\d", name.casefold())[0]


def _back_of(face: _Parts, backs: dict[tuple[PurePosixPath, str], str]) -> str:
    folder = face.folder
    places = [(folder, face.name.casefold()), (folder, _family(face.name))]
    places += [(above, "") for above in face.path.parents]
    return next((backs[place] for place in places if place in backs), "")
