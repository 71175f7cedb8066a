"""The refusals and warnings of an import. Each has a code and values, so that a page can translate it."""

from collections.abc import Iterable

from msgspec import Struct

from printkit.core.errors import InputError

Value = str | int | float

MESSAGES = {
    # Refusals. Most also have the value `file`.
    "locked": "this PDF needs a password. Open it with that, and save a copy without one.",
    "damaged": "this PDF is damaged, cut short or no PDF. Download it again, or print it to a new one.",
    "unknown-kind": "this is no PDF or picture. Give those, or a folder of them. Unpack a zip file first.",
    "unreadable": "{cause}",
    "bad-picture": '"{file}": {cause}',
    "empty-folder": "this folder holds no picture of a card's front, and no PDF. Give one that does.",
    "too-many-pages": "{count:,} pages are past the limit of {limit:,}. Pick some with --pages.",
    "too-many-pictures": "{count:,} pictures are past the limit of {limit:,}. Import fewer at a time.",
    "page-too-large": (
        "page {page} is {width} × {height} mm, too large for a sheet of cards. Leave it out with --pages."
    ),
    "no-such-page": "there is no page {page}: the last is page {count}. Pick among those.",
    "nothing-found": (
        "no pieces are clear on any page: there are no cut marks, outlines, gaps or separate pictures. "
        "Give their grid, as in --grid 3x3 --size 63x88mm, and pick pages with --pages."
    ),
    "no-fronts": "no place is marked as a front, so there is nothing to import. Mark at least one.",
    "size-needed": "--gap and --origin need the size of a piece. Add --size.",
    "grid-off-page": "this grid runs off page {page}, which is {width} × {height} mm. Check its numbers.",
    "bad-place": "place {place} is too small, or does not lie on one of the pages. Correct or remove it.",
    "bad-list": "this list of places cannot be read: {cause}. Correct it, or import into a new folder.",
    "newer-list": "a newer printkit wrote this list of places. Upgrade, or import into a new folder.",
    "other-sources": (
        "this folder already holds files, imported from {file}, and none is ever replaced by another import. "
        "Give the same files again, or name a new folder."
    ),
    "folder-in-use": "{cause}",
    "same-name": "this and another picture would both become {name}. Rename one of them.",
    "backs-not-paired": (
        "the pages do not come in pairs, with a back behind each front. Pick the pages with --pages, "
        "or choose from: mirrored, long, short, folded, last, none."
    ),
    "backs-not-folded": "the pieces do not lie in pairs about a fold. Pick the pages with --pages.",
    "backs-not-common": "page {page} holds no single back for the other pages' pieces. Name another page.",
    # Warnings.
    "pages-left-out": (
        "Left out page{s} {pages}, where no cards were found. If there are some, pick the pages with "
        "--pages, and give --grid or --size."
    ),
    "files-left-out": "{file} was left out, since its folder holds another kind. To import it, name it too.",
    "ink-left-over": (
        "there is more on page{s} {pages} than the pieces that were found. If those are the wrong ones, or "
        "too few, import again with --pages, --grid or --size."
    ),
    "cut-through-ink": (
        "cuts run through text or art on page{s} {pages}. If they are wrong, import again with --size, "
        "--grid, --gap and --origin."
    ),
    "cuts-unconfirmed": "nothing on page{s} {pages} confirms where the cuts are. Look at each card.",
    "may-hold-bleed": (
        "{width:g} × {height:g} mm may be a card of {card_width:g} × {card_height:g} mm with its bleed. "
        "If so, import again with --size {card_width:g}x{card_height:g}mm."
    ),
    "may-lack-border": (
        "{width:g} × {height:g} mm may be a card of {card_width:g} × {card_height:g} mm less a border. "
        "If so, import again with --size {card_width:g}x{card_height:g}mm."
    ),
    "may-be-several": (
        "{width:g} × {height:g} mm may be several cards of {card_width:g} × {card_height:g} mm that touch. "
        "If so, import again with --size {card_width:g}x{card_height:g}mm."
    ),
    "backs-guessed": (
        "the backs on page{s} {pages} are a guess. If they are cards, import again with --backs none."
    ),
    "blank-backs": "{count:,} of the pieces will have a blank back, since no back was found for them.",
    "backs-unused": "the backs on page{s} {pages} lie behind no front, and are left out. Check --backs.",
    "size-guessed": (
        "the pictures do not say how large they are, so {width:g} × {height:g} mm is a guess. "
        "If it is wrong, import again with --size."
    ),
    "pictures-cropped": (
        "the pictures have another shape than {width:g} × {height:g} mm, and are cropped. Check --size."
    ),
    "back-cropped": "{file} has another shape than its fronts, and is cropped. Give them their own back.",
    "picture-smaller": (
        "{file} is much smaller than {other}, but will print as large. If the pieces differ in size, import "
        "them from separate folders."
    ),
    "picture-changed": "{file}: {cause}",
    "not-taken-as-back": (
        "{file} was not taken as a back. If it is one, name it back.png, or after its front, as in "
        "fox back.png, and put it beside the fronts."
    ),
    "taken-as-back": "{file} was taken as the back of {other}. If it is a card, import with --backs none.",
    "taken-as-count": "{file} was taken as {count} copies. If that is part of its title, rename the file.",
    "list-replaced": (
        "the files have changed since the last import, so their places were found anew. The earlier list is "
        "kept as {file}."
    ),
    "change-kept": "your change to {file} is kept, so it does not show all that this import found. Check it.",
}


class ImportRefused(InputError):
    """An import cannot go on. `code` is a key of `MESSAGES`, and `values` fill its message."""

    def __init__(self, where: str, code: str, values: dict[str, Value] | None = None) -> None:
        self.code = code
        self.values = values or {}
        super().__init__(where, MESSAGES[code].format(**self.values))
        # These make it again when it comes from a worker process.
        self.args = (where, code, self.values)


class ImportFinding(Struct, frozen=True):
    """Something for a person to look at. `pages` are those that it concerns, if it concerns any."""

    code: str
    message: str
    values: dict[str, Value]
    pages: list[int]


def warning(code: str, **values: Value) -> ImportFinding:
    return ImportFinding(code, MESSAGES[code].format(**values), values, [])


def page_warning(code: str, pages: Iterable[int]) -> ImportFinding:
    """Its one value, `pages`, lists them as in 2-5, 8."""
    numbers = sorted(set(pages))
    listed = page_ranges(numbers)
    message = MESSAGES[code].format(pages=listed, s="s" if len(numbers) > 1 else "")
    return ImportFinding(code, message, {"pages": listed}, numbers)


def page_ranges(pages: Iterable[int]) -> str:
    """As in 2-5, 8."""
    runs: list[list[int]] = []
    for page in sorted(set(pages)):
        if runs and runs[-1][-1] == page - 1:
            runs[-1].append(page)
        else:
            runs.append([page])
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
