"""Finds the places of all the pieces in the sources, pairs fronts with backs, and says what is in doubt."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from msgspec.structs import replace

from printkit.core import limits, workers
from printkit.core.errors import counted
from printkit.graphics.geometry import Point
from printkit.importing import backs, grids, sizes
from printkit.importing.cutting import fingerprints_on, is_whole_picture
from printkit.importing.messages import ImportFinding, ImportRefused, page_ranges, page_warning, warning
from printkit.importing.outlines import extent_of, grown, in_reading_order
from printkit.importing.page_reading import PageReading, Piece, could_borrow, ink_of, read_page
from printkit.importing.page_search import Evidence, Layout
from printkit.importing.pictures import find_in_pictures, is_scanned_sheet
from printkit.importing.places import Options, PiecePlace, Plan, Progress, Shape, check_places, quarter_turn
from printkit.importing.sources import Sources, for_each_page, open_page

# Fewer rectangles of another size than this, with no cut marks, are more likely boxes of a page of rules.
_FEWEST_IN_DECK = 3


class Found(NamedTuple):
    """`summary` says how it was found, in lines of English for a terminal."""

    plan: Plan
    findings: list[ImportFinding]
    summary: list[str]


def find_places(sources: Sources, options: Options | None = None, progress: Progress | None = None) -> Found:
    """Raises `ImportRefused`. If nothing is found, the list of places is empty, and a finding says so."""
    options = options or Options()
    if (options.gap is not None or options.origin is not None) and not options.size:
        raise ImportRefused("--size", "size-needed")
    pages = _chosen_pages(sources, options)
    skipped = sorted(set(range(1, len(sources.pages) + 1)) - set(pages))
    plan = Plan(title=sources.title, options=options, pages=sources.pages, skipped=skipped, places=[])
    found = Found(plan, [], [])
    ids = count(1)
    with workers.pool(cache=False):
        pictures = [page for page in pages if sources.file_of(page).is_picture]
        sheets = [
            page for page in pages if page not in pictures or is_scanned_sheet(sources.file_of(page), options)
        ]
        readings = _read_pages(sources, sheets, options, ids, progress)
        # A picture of a sheet's size on which no pieces are found is one large piece.
        readings = [
            each for each in readings if each.page not in pictures or len(each.pieces) > 1 or options.origin
        ]
        pictures = sorted(set(pictures) - {reading.page for reading in readings})
        _add_sheets(found, sources, readings)
        if pictures:
            _add_pictures(found, sources, pictures, ids, progress)
        compare_pictures(sources, plan.places, progress)
    plan.places[:] = sorted(backs.link_backs(plan.places, sources), key=lambda place: place.page)
    _report_left_out_files(found, sources)
    if not plan.places:
        found.findings[:] = [warning("nothing-found")]
    return found


def even_grid(
    sources: Sources,
    page: int,
    *,
    size: Point,
    grid: tuple[int, int] | None = None,
    gap: Point = (0, 0),
    origin: Point | None = None,
    shape: Shape = "rect",
    first_id: int = 1,
) -> list[PiecePlace]:
    """The places of an even grid on one page, less the blank ones. Raises `ImportRefused`."""
    file = sources.file_of(page)
    if (
        min(size) < sizes.SMALLEST_PIECE / 2
        or min(gap) < 0
        or (grid and not 1 <= min(grid) <= max(grid) <= 50)
    ):
        raise ImportRefused("", "bad-place", {"place": first_id, "page": page})
    with open_page(file) as opened:
        ink = ink_of(opened, file, page)
    (layout,) = grids.given_layouts(
        ink, [], Options(size=size, grid=grid, gap=gap, origin=origin, shape=shape)
    )
    outlines = [outline for outline in in_reading_order(layout.outlines) if not ink.is_blank(outline)]
    if outlines and grids.runs_off(outlines, (file.page.width, file.page.height)):
        values = {"page": page, "width": round(file.page.width), "height": round(file.page.height)}
        raise ImportRefused("", "grid-off-page", {**values})
    numbered = enumerate(outlines, first_id)
    return [PiecePlace(id=number, page=page, box=outline.box, shape=shape) for number, outline in numbered]


def with_backs(sources: Sources, plan: Plan, mode: str, progress: Progress | None = None) -> Plan:
    """The plan with its backs where `mode` says: one of `backs.MODES`, or a page's number."""
    check_places(plan.places, sources.pages)
    active = [place for place in plan.places if place.page not in plan.skipped]
    with workers.pool(cache=False):
        compare_pictures(sources, active, progress)
    places = {place.id: place for place in plan.places}
    for rank, deck in enumerate(sorted(backs.by_size(active), key=len, reverse=True)):
        upright = _turned_alike(
            [replace(place, turn=quarter_turn(sources.pictures[place].turn)) for place in deck]
        )
        paired, _ = _with_backs(upright, backs.sheets_of(upright, sources), mode, sources, is_main=rank == 0)
        places |= {place.id: place for place in paired}
    return replace(plan, places=list(places.values()))


def compare_pictures(
    sources: Sources, places: Sequence[PiecePlace], progress: Progress | None = None
) -> None:
    """Makes `sources.pictures` know these places."""
    unknown: dict[int, list[PiecePlace]] = {}
    for place in places:
        file = sources.file_of(place.page)
        if file.is_picture and is_whole_picture(grown(place.box, place.bleed), file.page):
            # Two files are two cards, however alike.
            sources.pictures.add(place, None)
        elif place not in sources.pictures:
            unknown.setdefault(place.page, []).append(place)
    jobs = [(sources.file_of(page), own) for page, own in unknown.items()]
    for own, results in zip(unknown.values(), for_each_page(fingerprints_on, jobs, progress), strict=True):
        is_lone_picture = len(own) == 1 and sources.file_of(own[0].page).is_picture
        for place, (fingerprint, turn) in zip(own, results, strict=True):
            sources.pictures.add(place, None if is_lone_picture else fingerprint, turn or 0)


def _chosen_pages(sources: Sources, options: Options) -> list[int]:
    """A file of backs is read whole, whatever the pages."""
    total = len(sources.pages)
    pages: list[int] = []
    for first, last in options.pages or [(1, total)]:
        sources.file_of(last or first)
        pages += range(first, (last or total) + 1)
    pages += [page for page in range(1, total + 1) if sources.file_of(page).holds_backs]
    pages = list(dict.fromkeys(pages))
    in_pdfs = sum(not sources.file_of(page).is_picture for page in pages)
    if in_pdfs > limits.IMPORT_PAGES:
        path = sources.files[0].path
        raise ImportRefused(
            str(path), "too-many-pages", {"file": path.name, "count": in_pdfs, "limit": limits.IMPORT_PAGES}
        )
    return pages


def _add_pictures(
    found: Found, sources: Sources, pages: list[int], ids: Iterator[int], progress: Progress | None
) -> None:
    options = found.plan.options
    places, findings, summary = find_in_pictures(sources, pages, options, ids, progress)
    if options.backs not in (None, "none") and not found.plan.places:
        compare_pictures(sources, places, progress)
        places = with_backs(sources, replace(found.plan, places=places), options.backs).places
    found.plan.places.extend(places)
    found.findings.extend(findings)
    found.summary.extend(summary)


def _report_left_out_files(found: Found, sources: Sources) -> None:
    left_out = sources.left_out
    if left_out:
        found.summary.append(
            f"Left out {counted(len(left_out), 'file')} of other kinds, such as {left_out[0]}."
        )
    for name in left_out:
        if name.lower().endswith(".pdf") and "rule" not in name.lower():
            found.findings.append(warning("files-left-out", file=name))
            break


# Sheets of pieces


def _read_pages(
    sources: Sources, pages: Sequence[int], options: Options, ids: Iterator[int], progress: Progress | None
) -> list[PageReading]:
    """Each page is read by itself. One with no clear layout is read again, with that of the page before."""
    readings: dict[int, PageReading] = {}

    def keep(reading: PageReading) -> None:
        pieces = []
        for piece, fingerprint in zip(reading.pieces, reading.fingerprints, strict=True):
            sources.pictures.add(piece.place, fingerprint, piece.place.turn)
            pieces.append(piece._replace(place=replace(piece.place, id=next(ids))))
        readings[reading.page] = reading._replace(pieces=pieces, fingerprints=[])

    jobs = [(sources.file_of(page), page, options) for page in pages]
    for reading in for_each_page(read_page, jobs, progress):
        keep(reading)

    second_jobs = []
    before: PageReading | None = None
    for reading in readings.values() if options.origin is None else ():
        file = sources.file_of(reading.page)
        own = [piece.layout for piece in reading.pieces[:1]]
        if before and _have_one_paper(sources, before.page, reading.page):
            layout = before.pieces[0].layout
            if not layout.evidence.is_imposed and could_borrow(
                own, layout, (file.page.width, file.page.height)
            ):
                second_jobs.append((file, reading.page, options, layout))
                continue
        if own and not reading.has_prose:
            before = reading
    for reading in for_each_page(read_page, second_jobs, progress):
        keep(reading)
    return list(readings.values())


def _have_one_paper(sources: Sources, first: int, second: int) -> bool:
    ours = sources.pages[first - 1]
    theirs = sources.pages[second - 1]
    return sizes.same_size((ours.width, ours.height), (theirs.width, theirs.height))


def _add_sheets(found: Found, sources: Sources, readings: Sequence[PageReading]) -> None:
    options = found.plan.options
    by_page = {reading.page: reading for reading in readings}
    decks = _decks(sources, readings, options)
    for rank, deck in enumerate(decks):
        found.summary.append(_how_found(deck))
        found.plan.places.extend(_paired_deck(found, sources, deck, by_page, is_main=rank == 0))
        if not options.size:
            found.findings.extend(_size_findings(deck))

    kept = Counter(piece.place.page for deck in decks for piece in deck)
    left_out = [reading for reading in readings if reading.page not in kept]
    if any(reading.has_art or (reading.pieces and not reading.is_cut_through) for reading in left_out):
        found.findings.append(page_warning("pages-left-out", [reading.page for reading in left_out]))
    elif left_out:
        pages = page_ranges(reading.page for reading in left_out)
        found.summary.append(
            f"Left out page{'s' if len(left_out) > 1 else ''} {pages}, with only text or nothing."
        )
    front_pages = {place.page for place in found.plan.places if place.side == "front"}
    doubtful: dict[str, list[int]] = {"ink-left-over": [], "cut-through-ink": [], "cuts-unconfirmed": []}
    for page in kept:
        reading = by_page[page]
        # A pattern on the backs may well run across the cuts and beyond them.
        if page not in front_pages:
            continue
        if reading.has_art or reading.has_prose or kept[page] < len(reading.pieces):
            doubtful["ink-left-over"].append(page)
        if reading.is_cut_through:
            doubtful["cut-through-ink"].append(page)
        elif reading.pieces[0].layout.evidence is Evidence.GUESSED:
            doubtful["cuts-unconfirmed"].append(page)
    found.findings.extend(page_warning(code, pages) for code, pages in doubtful.items() if pages)


def _decks(sources: Sources, readings: Sequence[PageReading], options: Options) -> list[list[Piece]]:
    """The pieces of each shape and size, the most numerous first, without what belongs to pages of rules."""
    is_picked = bool(options.pages) or len(readings) == 1
    pieces: dict[int, Piece] = {}
    for reading in readings:
        if is_picked or not _is_text_under_a_grid(reading, sources):
            pieces |= {piece.place.id: piece for piece in reading.pieces}
    decks = []
    for places in sorted(backs.by_size(piece.place for piece in pieces.values()), key=len, reverse=True):
        decks.append([pieces[place.id] for place in places])
    with_prose = {reading.page for reading in readings if reading.has_prose}
    beside_no_prose = [
        deck for deck in decks if not all(_is_illustration(piece, with_prose) for piece in deck)
    ]
    if beside_no_prose and not is_picked:
        decks = beside_no_prose
    kept = decks[:1]
    for deck in decks[1:]:
        taken = {piece.place.page for each in kept for piece in each}
        has_own_page = any(piece.place.page not in taken for piece in deck)
        if _is_clearly_a_deck(deck) or (options.pages and has_own_page):
            kept.append(deck)
    return kept


def _is_text_under_a_grid(reading: PageReading, sources: Sources) -> bool:
    """A page of rules lies within any grid, but its lines cross the cuts, and no two places are alike."""
    if not reading.pieces or not reading.pieces[0].layout.evidence.is_imposed:
        return False
    pictures = {sources.pictures[piece.place].picture for piece in reading.pieces}
    return reading.has_prose or (
        reading.is_sparse and reading.is_cut_through and len(pictures) == len(reading.pieces)
    )


def _is_illustration(piece: Piece, pages_with_prose: set[int]) -> bool:
    return piece.place.page in pages_with_prose and piece.layout.evidence is not Evidence.MARKS


def _is_clearly_a_deck(deck: Sequence[Piece]) -> bool:
    first = deck[0].place
    is_marked = any(piece.layout.evidence in (Evidence.MARKS, Evidence.PAGE) for piece in deck)
    return (
        is_marked
        or len(deck) >= _FEWEST_IN_DECK
        or first.shape != "rect"
        or bool(sizes.usual_size(first.size))
    )


def _paired_deck(
    found: Found, sources: Sources, deck: Sequence[Piece], readings: dict[int, PageReading], *, is_main: bool
) -> list[PiecePlace]:
    """Each file is judged by itself, since one may have backs and the next none."""
    places = _turned_alike(
        [piece.place for piece in deck], {piece.place.id for piece in deck if piece.has_text}
    )
    layouts = {piece.place.page: piece.layout for piece in deck}
    mode = found.plan.options.backs
    has_backs_file = any(file.holds_backs for file in sources.files)
    by_file: dict[str, list[PiecePlace]] = {}
    result = []
    for place in places:
        file = sources.file_of(place.page)
        if file.holds_backs and mode != "none":
            result.append(replace(place, side="back"))
        elif not file.holds_backs:
            # A folder of scans is one run of pages, and so is all that a page's number may refer to.
            is_one_run = file.is_picture or (mode or "").isdecimal()
            by_file.setdefault("" if is_one_run else str(file.path), []).append(place)
    if result:
        found.summary.append(f"  Backs: from {sources.pages[result[0].page - 1].file}.")
    for own in by_file.values():
        if has_backs_file and not mode:
            result += own
            continue
        sheets = []
        for sheet in backs.sheets_of(own, sources):
            sheets.append(
                sheet._replace(grid=extent_of(layouts[sheet.page].outlines), words=readings[sheet.page].words)
            )
        paired, pairing = _with_backs(own, sheets, mode, sources, is_main=is_main)
        result += paired
        found.summary.append(f"  Backs: {pairing.how}.")
        if pairing.is_guess:
            found.findings.append(
                page_warning("backs-guessed", [each.page for each in paired if each.side == "back"])
            )
    return result


def _with_backs(
    places: Sequence[PiecePlace],
    sheets: Sequence[backs.Sheet],
    mode: str | None,
    sources: Sources,
    *,
    is_main: bool,
) -> tuple[list[PiecePlace], backs.Pairing]:
    try:
        pairing = backs.pair_sheets(sheets, mode, sources.pictures)
    except ImportRefused:
        if is_main:
            raise
        # The mode may be meant for the cards alone, and not for the tokens beside them.
        pairing = backs.pair_sheets(sheets, None, sources.pictures)
    # Whatever is no front lies on a page of backs.
    all_backs = [replace(place, side="back", back=None) for place in places]
    return backs.paired(all_backs, pairing.pairs), pairing


def _turned_alike(places: Sequence[PiecePlace], with_text: set[int] | None = None) -> list[PiecePlace]:
    """Turns the places so that all are high or all are wide, as the text of most would have it."""
    if with_text is None:
        with_text = {place.id for place in places if place.turn}
    guides = [place for place in places if place.id in with_text]
    is_wide, _ = Counter(_is_wide(place) for place in guides or places).most_common(1)[0]
    if places[0].shape == "hex":
        is_wide = True
    quarters = Counter(place.turn for place in guides if place.turn % 180)
    quarter = max(quarters, key=quarters.__getitem__, default=90)
    turned = []
    for place in places:
        is_square = abs(place.box[2] - place.box[3]) < 0.5
        if _is_wide(place) != is_wide and not is_square:
            place = replace(place, turn=quarter_turn(0 if place.turn % 180 else quarter))
        turned.append(place)
    return turned


def _is_wide(place: PiecePlace) -> bool:
    return place.size[0] > place.size[1]


def _how_found(deck: Sequence[Piece]) -> str:
    layout: Layout = max((piece.layout for piece in deck), key=lambda layout: len(layout.outlines))
    pages = {piece.place.page for piece in deck}
    text = f"Found {counted(len(deck), 'place')} on page{'s' if len(pages) > 1 else ''} {page_ranges(pages)}"
    text += f", by {layout.evidence.value}"
    if round(layout.scale, 2) != 1:
        text += f", scaled to {layout.scale:.0%}"
    return text + "."


def _size_findings(deck: Sequence[Piece]) -> list[ImportFinding]:
    """A size that no marks confirm is in doubt only if it is a usual card's, misread in a known way."""
    layout = max((piece.layout for piece in deck), key=lambda layout: len(layout.outlines))
    size = layout.size
    is_marked = any(piece.layout.evidence is Evidence.MARKS for piece in deck)
    if is_marked or layout.outlines[0].shape != "rect" or sizes.usual_size(size):
        return []
    misreadings = {
        "may-hold-bleed": sizes.card_within_bleed(size, 0.35),
        "may-lack-border": sizes.usual_size(grids.pitch_of(layout.outlines)),
        "may-be-several": sizes.card_repeated_in(size) if layout.evidence is not Evidence.PAGE else None,
    }
    for code, card in misreadings.items():
        if card:
            width, height = (round(side, 2) for side in size)
            return [warning(code, width=width, height=height, card_width=card[0], card_height=card[1])]
    return []
