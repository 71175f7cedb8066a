import pytest

WINDOW = 'type = "image", file = "art/teal.png", box = [5, 10, 53, 40], fit = "cover"'
DRAWING = 'type = "image", file = "art/night.svg", box = [5, 10, 40, 56]'
FULL_ART = 'type = "image", file = "art/teal.png", fit = "cover", inset = -3'
GROWING = (
    'type = "stack", inset = 4, valign = "bottom", padding = 2, fill = "linen", '
    'layers = [{ type = "text", text = "{{ text }}", size = 10 }]'
)


def panel(box, keys=""):
    return f'type = "rect", box = {box}, fill = "linen"{keys}'


@pytest.mark.parametrize(("picture", "words"), [(WINDOW, 96), (FULL_ART, 110)])
def test_a_panel_that_grows_over_the_art_is_named_on_that_card_alone(found, picture, words):
    (finding,) = found(picture, GROWING, table=f"title,text\nFox,Run.\nHen,{'Lay eggs ' * (words // 2)}\n")
    assert (finding["code"], finding["pieces"]) == ("art-hidden", ["cards.csv, row 3"])
    assert (
        finding["where"].endswith("front[0]") and "hidden by components.cards.front[1]" in finding["message"]
    )


@pytest.mark.parametrize(
    ("layers", "told"),
    [
        ([WINDOW, panel([3, 30, 57, 50])], "50%"),
        ([WINDOW, panel([3, 5, 57, 17]), panel([3, 38, 57, 40])], "60%"),
        ([DRAWING, panel([3, 5, 57, 30])], "100%"),
    ],
)
def test_the_hidden_share_is_of_what_the_picture_paints(found, layers, told):
    (finding,) = found(*layers)
    assert finding["code"] == "art-hidden" and f"about {told} of" in finding["message"]


@pytest.mark.parametrize(
    "layers",
    [
        [panel([3, 30, 57, 50]), WINDOW],
        [WINDOW, panel([3, 42, 57, 30])],
        [WINDOW, panel([3, 20, 57, 50], ", opacity = 0.5")],
        [WINDOW, panel([9, 14, 45, 32])],
        [DRAWING, panel([3, 30, 57, 50])],
        [
            'type = "image", file = "art/teal.png", box = [28, 45, 6, 20], fit = "cover"',
            WINDOW,
            panel([3, 50, 57, 30]),
        ],
        [FULL_ART, panel([4, 20, 55, 64])],
        [WINDOW + ', allow = ["art-hidden"]', panel([3, 30, 57, 50])],
        [
            WINDOW,
            'type = "grid", box = [6, 11, 51, 38], columns = 4, rows = 3, '
            'layers = [{ type = "fill", fill = "tan" }]',
        ],
    ],
)
def test_a_panel_that_is_meant(codes, layers):
    assert codes(*layers) == []
