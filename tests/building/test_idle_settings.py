import pytest

import printkit

BACKED = 'count = 9\nback = [{ type = "fill", fill = "navy" }]'


@pytest.mark.parametrize(
    ("keys", "options", "where", "code"),
    [
        (BACKED, {"dpi": 600}, "--dpi", "no-effect"),
        (BACKED, {"bleed": "3mm"}, "--bleed", "no-effect"),
        (BACKED, {"format": "png", "dpi": 20, "marks": "none"}, "--marks", "no-effect"),
        (BACKED, {"format": "svg", "image_dpi": 150}, "--image-dpi", "no-effect"),
        (BACKED, {"thickness": 1}, "--thickness", "no-effect"),
        (BACKED, {"duplex": "fold", "back_offset": "1,0"}, "--back-offset", "no-effect"),
        ("", {"duplex": "short"}, "--duplex", "no-effect"),
        (BACKED, {"back_offset": "15,0"}, "--back-offset", "backs-off-paper"),
    ],
)
def test_an_option_that_cannot_do_what_it_asks_is_named(load, tmp_path, keys, options, where, code):
    (finding,) = printkit.build(load(keys), tmp_path, box=False, **options).findings
    assert (finding.level, finding.where, finding.code) == ("warning", where, code)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"bleed": 3, "layout": "machine"},
        {"bleed": 0},
        {"back_offset": "3,-2"},
        {"format": "png", "dpi": 20},
    ],
)
def test_an_option_that_works_is_not(load, tmp_path, options):
    assert printkit.build(load(BACKED), tmp_path, box=False, **options).findings == ()
