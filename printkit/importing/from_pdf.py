"""A PDF of card sheets → decks of pictures."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from statistics import mode

from printkit import limits
from printkit.errors import InputError, counted
from printkit.formats.pdf_reading import PdfFile, open_pdf
from printkit.importing import grids
from printkit.importing.backs import CardPair, CardSheet, Pairing, Spot, pair_backs
from printkit.importing.cutting import cut_out
from printkit.importing.decks import Imported, ImportedDeck, Overrules, deck_name
from printkit.importing.pages import SheetReader
from printkit.importing.sizes import scaled_to, usual_size, with_bleed_of

# How far a neighbour's edge, or an outline, may reach onto a card.
_RIM, _OUTLINE_RIM = 0.12, 0.4


def import_pdf(path: Path, asked: Overrules, progress: Callable[[int, int], None] | None = None) -> Imported:
    with open_pdf(path) as pdf:
        numbers = _numbers(pdf, asked.pages or (), str(path))
        reading = SheetReader(asked)
        for done, number in enumerate(numbers):
            if progress:
                progress(done, len(numbers))
            with pdf.page(number) as page:
                try:
                    reading.read(page)
                except ValueError as error:
                    raise InputError(
                        f"{path}, page {number}", f"{error}. Leave it out with --pages."
                    ) from None
        decks = reading.decks()
        if not decks:
            raise InputError(
                str(path),
                "no grid of rectangular cards is clear on any page: there are no cut marks, gutters or "
                "separate pictures. Give one, as in --grid 3x3 --size 63x88mm, and pick pages with --pages.",
            )
        result = Imported([], {}, [], [])
        for number, sheets in enumerate(decks, 1):
            _add_deck(result, pdf, deck_name(number), sheets, asked)
    if skipped := sorted(set(numbers) - {sheet.number for sheets in decks for sheet in sheets}):
        result.doubts.append(
            f"Left out {_pages(skipped)}, where no cards were found. If there are some, pick the "
            f"pages with --pages, and give --grid or --size."
        )
    return result


def _numbers(pdf: PdfFile, pages: Sequence[range], where: str) -> list[int]:
    for span in pages:
        if span.start > pdf.count or pdf.count + 1 < span.stop <= limits.PIECES:
            raise InputError("--pages", f"the PDF has only {counted(pdf.count, 'page')}. Pick among those.")
    spans = pages or [range(1, pdf.count + 1)]
    numbers = list(dict.fromkeys(number for span in spans for number in span[: pdf.count + 1 - span.start]))
    if len(numbers) > limits.IMPORT_PAGES:
        raise InputError(
            where,
            f"{len(numbers):,} pages are past the limit of {limits.IMPORT_PAGES}. Pick some with --pages.",
        )
    return numbers


def _add_deck(
    result: Imported, pdf: PdfFile, name: str, sheets: Sequence[CardSheet], asked: Overrules
) -> None:
    pairing = pair_backs(sheets, asked.backs, pdf.flip)
    pairs, bleed = pairing.pairs, min(sheet.bleed for sheet in sheets)
    grid = max((sheet.grid for sheet in sheets), key=lambda grid: len(grid.cells))
    size = (asked.size and scaled_to(grid.size, asked.size)) or grid.card
    scale = round(size[0] / grid.card[0], 2)
    angle = mode(pair.front.angle for pair in pairs)
    size = size[::-1] if angle else size

    def faces(pair: CardPair) -> dict[tuple[str, int, int], Spot]:
        """By side, look and turn. Seen from behind, a card turns the other way."""
        front, back, turned = pair
        behind = {("back", back.look, (180 * turned - angle) % 360): back} if back else {}
        return {("front", front.look, angle): front} | behind

    wanted: dict[tuple[str, int, int], tuple[Spot, str]] = {}
    numbers: Counter[str] = Counter()
    for pair in pairs:
        for key, spot in faces(pair).items():
            if key not in wanted:
                numbers[key[0]] += 1
                wanted[key] = spot, f"art/{name}/{key[0]}-{numbers[key[0]]:03}"
    files, paths, densities = result.files, {}, []
    by_number = {sheet.number: sheet for sheet in sheets}
    for number, entries in groupby(
        sorted(wanted.items(), key=lambda entry: entry[1]), lambda entry: entry[1][0].page
    ):
        with pdf.page(number) as page:
            page.hide_lines(by_number[number].grid.is_on_cut)
            rim = 0 if bleed else _OUTLINE_RIM if by_number[number].is_ruled else _RIM
            for key, (spot, stem) in entries:
                x, y, width, height = spot.cell
                box = (x - bleed, y - bleed, width + 2 * bleed, height + 2 * bleed)
                suffix, data, dpi = cut_out(page, box, rim, key[2])
                paths[key], files[stem + suffix] = stem + suffix, data
                densities.append(round(dpi / scale))
    has_backs = any(pair.back for pair in pairs)
    rows = Counter(",".join([*map(paths.__getitem__, faces(pair)), ""][: 1 + has_backs]) for pair in pairs)
    lines = [
        "file,back,count" if has_backs else "file,count",
        *(f"{row},{count}" for row, count in rows.items()),
    ]
    files[f"{name}.csv"] = "".join(f"{line}\n" for line in lines).encode()
    bleed = round(bleed * scale, 2)
    deck = ImportedDeck(name, size, f'table = "{name}.csv"', bleed, has_backs, len(pairs), len(rows))
    result.decks.append(deck)
    empty = sum(len(sheet.grid.cells) - len(sheet.spots) for sheet in sheets)
    edges = f"{bleed:g} mm of their own bleed" if bleed else "a bleed mirrored from their edges"
    result.found.extend(
        [
            f"{name}: {counted(deck.pieces, 'card')}, {deck.distinct} different, of {size[0]:g} × "
            f"{size[1]:g} mm, on {_pages([sheet.number for sheet in sheets])}.",
            f"  Grid: {grid.shape[0]} × {grid.shape[1]}, by {grid.evidence}"
            + (", turned upright" if angle else "")
            + (f", scaled to {scale:.0%}" if scale != 1 else "")
            + (f", with {counted(empty, 'empty place')}." if empty else "."),
            f"  Backs: {pairing.told}.",
            f"  Pictures: {min(densities)} dpi or more, with {edges}.",
        ]
    )
    result.doubts.extend(f"{name}: {doubt}" for doubt in _doubts(sheets, grid, pairing, asked))


def _doubts(
    sheets: Sequence[CardSheet], grid: grids.CardGrid, pairing: Pairing, asked: Overrules
) -> Iterator[str]:
    width, height = size = grid.card
    if not asked.size and grid.evidence != grids.MARKS and not usual_size(size):
        said = f"{width:g} × {height:g} mm"
        for card, how in (
            (with_bleed_of(size, 0.35), "with its bleed"),
            (usual_size(grid.pitch), "less a border"),
        ):
            if card:
                yield (
                    f"{said} may be a card of {card[0]:g} × {card[1]:g} mm {how}. "
                    f"If so, import again with --size {card[0]:g}x{card[1]:g}mm."
                )
                break
        else:
            if grid.evidence != grids.OUTLINES:
                yield f"{said} is no usual size, and no cut marks confirm it. If it is wrong, give --size."
    if crowded := [sheet.number for sheet in sheets if sheet.is_crowded]:
        yield (
            f"there is more on {_pages(crowded)} than the cards that were found. If those are the wrong "
            f"ones, or too few, import again with --pages, --grid or --size."
        )
    if guessed := [sheet.number for sheet in sheets if sheet.grid.evidence == grids.GUESSED]:
        yield f"nothing on {_pages(guessed)} confirms where the cuts are. Look at each card."
    if pairing.is_guess:
        yield f"the backs ({pairing.told}) are a guess. If they are cards, import again with --backs none."
    if 0 < (bare := sum(not pair.back for pair in pairing.pairs)) < len(pairing.pairs):
        yield f"{counted(bare, 'card')} will have a blank back, since nothing lies behind. Check --pages."


def _pages(numbers: Sequence[int]) -> str:
    spans = (
        [number for _, number in span]
        for _, span in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    )
    listed = ", ".join(f"{span[0]}-{span[-1]}" if span[1:] else str(span[0]) for span in spans)
    return f"page{'s' * (len(numbers) > 1)} {listed}"
