"""Writes the design for a list of places: a picture of each different side, a table and design.toml."""

import json
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from msgspec.structs import replace

from printkit.building.starter import DESIGN_FILE, write_design
from printkit.core import limits, workers
from printkit.core.files import write_fault
from printkit.design.model import Design
from printkit.design.picture_names import named_pictures
from printkit.graphics.geometry import Point
from printkit.importing import repeating
from printkit.importing.backs import link_backs
from printkit.importing.cutting import Cutout, PictureFile, cut_page
from printkit.importing.finding import compare_pictures
from printkit.importing.messages import ImportFinding, ImportRefused, page_warning, warning
from printkit.importing.places import PiecePlace, Plan, Progress, Shape, check_places, quarter_turn
from printkit.importing.repeating import PLAN_FILE, EarlierImport, Written, WrittenPicture
from printkit.importing.sizes import same_size
from printkit.importing.sources import Sources, for_each_page
from printkit.language.catalogues import load_language
from printkit.language.phrases import Phrases


class ImportedDeck(NamedTuple):
    """One component of the design. `bleed` is what its fronts have round the cut.

    `pieces` counts the copies, and `distinct` the rows. `dpi` is that of its coarsest picture.
    """

    name: str
    shape: Shape
    size: Point
    bleed: float
    has_backs: bool
    pieces: int
    distinct: int
    dpi: int | None


class Imported(NamedTuple):
    """`plan` is as it was saved, with each front naming its back."""

    plan: Plan
    decks: list[ImportedDeck]
    findings: list[ImportFinding]


class _Side(NamedTuple):
    """What makes one picture file of a deck: places that show the same picture at the same turn share one."""

    side: str
    picture: int
    turn: int


class _Deck:
    """The pieces of one shape and size, as the rows of a table."""

    def __init__(self, fronts: Sequence[PiecePlace], backs: dict[int, PiecePlace], sources: Sources) -> None:
        self.name = ""
        # Whether each picture is called what its source file is.
        self.has_own_names = True
        self.shape = fronts[0].shape
        self.size, _ = Counter(front.size for front in fronts).most_common(1)[0]
        self.rows: Counter[tuple[_Side, _Side | None]] = Counter()
        self.places: dict[_Side, PiecePlace] = {}
        self.files: dict[_Side, PictureFile] = {}
        self.names: dict[_Side, str] = {}
        for front in fronts:
            front_side = self._add(front, sources)
            back_side = None
            if front.back is not None:
                back_side = self._add(self._lying_as_fronts(backs[front.back]), sources)
            self.rows[front_side, back_side] += front.copies
        self.bleeds = {side: self._bleed(side) for side in ("front", "back")}

    @property
    def has_backs(self) -> bool:
        return any(back for _, back in self.rows)

    def magnification(self, place: PiecePlace) -> float:
        """Millimetres in print to a millimetre of the place's page."""
        return place.scale * max(self.size[0] / place.size[0], self.size[1] / place.size[1])

    def _add(self, place: PiecePlace, sources: Sources) -> _Side:
        shown = sources.pictures[place]
        side = _Side(place.side, shown.picture, (place.turn - shown.turn) % 360)
        self.places.setdefault(side, place)
        return side

    def _lying_as_fronts(self, back: PiecePlace) -> PiecePlace:
        width, height = back.size
        if (width - height) * (self.size[0] - self.size[1]) < -1:
            return replace(back, turn=quarter_turn(back.turn + 90))
        return back

    def _bleed(self, side: str) -> float:
        """In print. The design gives one for all, so it is the least that any of them has."""
        bleeds = [
            place.bleed * self.magnification(place) for place in self.places.values() if place.side == side
        ]
        return round(min(bleeds, default=0.0), 2)


def write_import(sources: Sources, plan: Plan, folder: Path, progress: Progress | None = None) -> Imported:
    """Fills a new or empty folder, or repeats the import that made it. Raises `InputError`."""
    earlier = repeating.earlier_import(folder, sources)
    if earlier and not plan.language:
        plan = replace(plan, language=earlier.plan.language)
    check_places(plan.places, sources.pages)
    active = [place for place in plan.places if place.page not in plan.skipped]
    if not any(place.side == "front" for place in active):
        raise ImportRefused(str(sources.files[0].path), "no-fronts" if plan.places else "nothing-found")
    # The pictures wait on the folder's own disk, since a deck's worth may not fit in the memory.
    home = next(path for path in (folder.resolve(), *folder.resolve().parents) if path.exists())
    try:
        with workers.pool(cache=False), tempfile.TemporaryDirectory(prefix=".printkit-", dir=home) as staging:
            compare_pictures(sources, active, progress)
            active = link_backs(active, sources)
            decks = _decks(active, sources)
            _cut_out(decks, active, sources, Path(staging), progress)
            _name(decks, sources, earlier)
            linked = {place.id: place for place in active}
            plan = replace(
                plan, pages=sources.pages, places=[linked.get(each.id, each) for each in plan.places]
            )
            findings = _findings(decks, active, sources)
            written = _written(plan, decks, earlier)
            pictures = {deck.names[side]: file.path for deck in decks for side, file in deck.files.items()}
            if earlier:
                findings += earlier.repeat(plan, written, pictures, Path(staging))
            else:
                texts = {name: text.encode() for name, text in written.texts.items()}
                write_design(folder, {**texts, **pictures, PLAN_FILE: repeating.plan_file(plan, written)})
    except OSError as error:
        raise write_fault(folder, error) from None
    return Imported(plan, [_described(deck) for deck in decks], findings)


def suits_low_ink(design: Design) -> bool:
    """Low ink pales pictures and keeps text dark. It cannot, where the lettering is part of the picture."""
    for component in design.components.values():
        if component.front and all(layer.get("type") == "image" for layer in component.front):
            return False
    return True


def _decks(places: Sequence[PiecePlace], sources: Sources) -> list[_Deck]:
    """The one with the most pieces first."""
    groups: list[list[PiecePlace]] = []
    for place in places:
        if place.side != "front":
            continue
        if place.shape == "hex" and place.size[0] < place.size[1]:
            # A design's hexagons have a flat top.
            place = replace(place, turn=quarter_turn(place.turn + 90))
        for group in groups:
            if place.shape == group[0].shape and same_size(place.size, group[0].size):
                group.append(place)
                break
        else:
            groups.append([place])
    backs = {place.id: place for place in places if place.side == "back"}
    decks = [_Deck(group, backs, sources) for group in sorted(groups, key=len, reverse=True)]
    pictures = sum(len(deck.places) for deck in decks)
    if pictures > limits.IMPORT_PICTURES:
        values = {"count": pictures, "limit": limits.IMPORT_PICTURES}
        raise ImportRefused(str(sources.files[0].path), "too-many-pictures", {**values})
    return decks


def _cut_out(
    decks: Sequence[_Deck],
    places: Sequence[PiecePlace],
    sources: Sources,
    staging: Path,
    progress: Progress | None,
) -> None:
    wanted: dict[int, list[tuple[_Deck, _Side, Cutout]]] = {}
    for rank, deck in enumerate(decks):
        for index, (side, place) in enumerate(deck.places.items()):
            bleed = deck.bleeds[side.side] / deck.magnification(place)
            cutout = Cutout(place, bleed, staging / f"{rank}-{index}")
            wanted.setdefault(place.page, []).append((deck, side, cutout))
    jobs = []
    for page, entries in wanted.items():
        on_page = [place for place in places if place.page == page]
        jobs.append((sources.file_of(page), [cutout for _, _, cutout in entries], on_page))
    for entries, files in zip(wanted.values(), for_each_page(cut_page, jobs, progress), strict=True):
        for (deck, side, _), file in zip(entries, files, strict=True):
            deck.files[side] = file


def _findings(decks: Sequence[_Deck], places: Sequence[PiecePlace], sources: Sources) -> list[ImportFinding]:
    findings = []
    blank = 0
    for deck in decks:
        if deck.has_backs:
            blank += sum(copies for (_, back), copies in deck.rows.items() if not back)
        for side, file in deck.files.items():
            name = sources.pages[deck.places[side].page - 1].file
            findings += [warning("picture-changed", file=name, cause=note) for note in file.notes]
    if blank:
        findings.append(warning("blank-backs", count=blank))
    named = {place.back for place in places}
    used = {sources.pictures[place].picture for place in places if place.id in named}
    backs = [place for place in places if place.side == "back"]
    unused = [back.page for back in backs if sources.pictures[back].picture not in used]
    if unused:
        findings.append(page_warning("backs-unused", unused))
    return findings


# Names


def _name(decks: Sequence[_Deck], sources: Sources, earlier: EarlierImport | None) -> None:
    """Names each deck and each picture. A repeated import keeps the names that the user knows."""
    known: list[dict[_Side, str]] = [{} for _ in decks]
    if earlier:
        known = [earlier.names_of(_written_pictures(deck)) for deck in decks]
    taken: set[str] = set()
    for deck, names in zip(decks, known, strict=True):
        for name, _ in Counter(PurePosixPath(path).parts[1] for path in names.values()).most_common():
            if name not in taken:
                deck.name = name
                taken.add(name)
                break
    taken |= earlier.own_components() if earlier else set()
    for deck, names in zip(decks, known, strict=True):
        number = 1
        while not deck.name:
            name = "cards" if number == 1 else f"cards-{number}"
            if name not in taken:
                deck.name = name
                taken.add(name)
            number += 1
        _name_pictures(deck, names, sources, earlier)


def _name_pictures(
    deck: _Deck, known: dict[_Side, str], sources: Sources, earlier: EarlierImport | None
) -> None:
    folder = PurePosixPath("art", deck.name)
    on_page = Counter(place.page for place in deck.places.values())
    numbers: Counter[str] = Counter()
    used = set()
    for side, place in deck.places.items():
        source = sources.file_of(place.page)
        suffix = deck.files[side].path.suffix
        has_own_name = source.is_picture and on_page[place.page] == 1
        deck.has_own_names &= has_own_name
        if has_own_name:
            # A design cannot name a file that has one of these in its name.
            path = folder / source.page.file.replace(":", "-").replace("\\", "-")
            if path.suffix.lower().replace(".jpeg", ".jpg") != suffix:
                path = path.with_suffix(suffix)
        elif earlier and side in known and PurePosixPath(known[side]).parent == folder:
            path = PurePosixPath(known[side])
            if not earlier.is_changed(str(path)):
                path = path.with_suffix(suffix)
        else:
            while True:
                numbers[side.side] += 1
                path = folder / f"{side.side}-{numbers[side.side]:03}{suffix}"
                if not earlier or not earlier.has_stem(str(path)):
                    break
        if str(path).casefold() in used:
            raise ImportRefused(str(source.path), "same-name", {"name": str(path)})
        used.add(str(path).casefold())
        deck.names[side] = str(path)


# The text of the design


def _written_pictures(deck: _Deck) -> dict[_Side, WrittenPicture]:
    pictures = {}
    for side, place in deck.places.items():
        pictures[side] = WrittenPicture(deck.files[side].digest, place.page, place.box, place.side)
    return pictures


def _written(plan: Plan, decks: Sequence[_Deck], earlier: EarlierImport | None) -> Written:
    lines = ["format = 1", "", "[game]", f"name = {_toml_text(plan.title)}"]
    if plan.language:
        lines.append(f'languages = ["{plan.language}"]  # of the box and the guide')
    lines.append("players = [2, 4]  # printed on the box: correct it")
    texts = {}
    pictures: dict[str, WrittenPicture] = {}
    for number, deck in enumerate(decks, 1):
        rows = []
        for (front, back), copies in deck.rows.items():
            rows.append(
                {"file": deck.names[front], "back": deck.names[back] if back else "", "count": str(copies)}
            )
        if _names_say_it_all(deck, rows) and not (earlier and earlier.has_table(deck.name)):
            has_folders = any(len(PurePosixPath(name).parts) > 3 for name in deck.names.values())
            source = f'images = "art/{deck.name}/{"**/*" if has_folders else "*"}"'
        else:
            source = f'table = "{deck.name}.csv"'
            columns = ["file", "back", "count"] if deck.has_backs else ["file", "count"]
            texts[f"{deck.name}.csv"] = repeating.table_text(columns, rows)
        lines += [
            "",
            f"[components.{deck.name}]",
            f'shape = "{deck.shape}"',
            f"size = {_size_text(deck)}",
            source,
        ]
        if plan.language:
            name = Phrases(load_language(plan.language), "importing")("deck", n=number)
            lines.append(f"name = {_toml_text(name)}")
        lines.append(_layer_text("front", "file", deck.bleeds["front"]))
        if deck.has_backs:
            lines.append(_layer_text("back", "back", deck.bleeds["back"]))
        pictures |= {deck.names[side]: picture for side, picture in _written_pictures(deck).items()}
    return Written({DESIGN_FILE: "\n".join(lines) + "\n", **texts}, pictures)


def _names_say_it_all(deck: _Deck, rows: Sequence[dict[str, str]]) -> bool:
    """Do the pictures' own names give just these counts and backs? Then no table is needed."""
    if not deck.has_own_names:
        return False
    named = {(each.file, each.back, str(each.copies)) for each in named_pictures(deck.names.values())}
    return named == {(row["file"], row["back"], row["count"]) for row in rows}


def _size_text(deck: _Deck) -> str:
    if deck.shape == "rect":
        return f"[{deck.size[0]:g}, {deck.size[1]:g}]"
    return f"{min(deck.size):g}"


def _layer_text(side: str, column: str, bleed: float) -> str:
    edge = f"inset = {-bleed:g}" if bleed else 'bleed = "mirror"'
    return f'{side} = [{{ type = "image", file = "{{{{ {column} }}}}", fit = "cover", {edge} }}]'


def _toml_text(text: str) -> str:
    """JSON's escapes are TOML's too, and a design would run anything in double braces."""
    return json.dumps(text.replace("{", "(").replace("}", ")").replace("\x7f", ""), ensure_ascii=False)


def _described(deck: _Deck) -> ImportedDeck:
    resolutions = [round(file.dpi) for file in deck.files.values() if file.dpi]
    return ImportedDeck(
        name=deck.name,
        shape=deck.shape,
        size=deck.size,
        bleed=deck.bleeds["front"],
        has_backs=deck.has_backs,
        pieces=deck.rows.total(),
        distinct=len(deck.rows),
        dpi=min(resolutions, default=None),
    )
