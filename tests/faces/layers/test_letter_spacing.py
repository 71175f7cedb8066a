import pytest
from PIL import ImageOps

from tests import reading

TEXT = 'type = "text", size = "10mm"'
PERSIAN = '[game]\nlanguages = ["fa"]'


def inked_columns(page, top, bottom):
    """Where ink starts and ends, in millimetres from the left, in a band of a 60 mm piece."""
    left, piece_top, *_ = page._boxes[0]
    scale = page.image.width / reading.page_sizes(page.pdf)[0][0]
    box = (left + 1, piece_top + top, left + 59, piece_top + bottom)
    band = ImageOps.invert(page.image.convert("L")).crop([round(side * scale) for side in box])
    columns, _ = band.point(lambda level: level > 128).getprojection()
    changes = [x for x in range(1, len(columns)) if columns[x] != columns[x - 1]]
    return [1 + x / scale for x in changes]


@pytest.mark.parametrize("spacing", ['"2mm"', '"0.2em"', '"20%"', "5.669"])
def test_spacing_goes_between_letters_and_not_after_the_last(printed, spacing):
    page = printed(
        f'{TEXT}, text = "HHH", at = [30, 15]',
        f'{TEXT}, text = "HHH", at = [30, 45], letter_spacing = {spacing}',
    )
    plain, spaced = inked_columns(page, 5, 25), inked_columns(page, 35, 55)
    moves = [after - before for before, after in zip(plain, spaced, strict=True)]
    assert moves == pytest.approx([-2, -2, 0, 0, 2, 2], abs=0.15)


def test_joined_letters_stay_joined_while_their_words_move_apart(printed):
    words = f'{TEXT}, text = "س**ی**ب سیب", markup = true'
    page = printed(f"{words}, at = [30, 15]", f'{words}, at = [30, 45], letter_spacing = "2mm"', head=PERSIAN)
    plain, spaced = inked_columns(page, 5, 25), inked_columns(page, 35, 55)
    moves = [after - before for before, after in zip(plain, spaced, strict=True)]
    assert moves == pytest.approx([-2, -2, 2, 2], abs=0.15)


def test_a_mark_stays_on_its_letter_and_a_ligature_is_parted(printed):
    words = f'{TEXT}, text = "о\u0301fi"'
    page = printed(f'{words}, at = [30, 15], letter_spacing = "6mm"')
    assert len(inked_columns(page, 5, 25)) == 6


def test_a_spaced_line_fits_the_width_that_a_stack_measured(printed):
    text = '{ type = "text", text = "ab cd", letter_spacing = "2mm" }'
    page = printed(f'type = "stack", direction = "row", box = [5, 5, 50, 5], layers = [{text}]')
    assert page.codes == [] and len({round(word.top) for word in page.words().values()}) == 1


def test_spacing_that_would_pile_letters_up_is_refused(refused):
    assert "letter_spacing: give from -0.2" in refused(f'{TEXT}, text = "a", letter_spacing = "-1em"')
