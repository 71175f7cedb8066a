"""What layers say of keys and cells that would otherwise print wrongly in silence."""

import pytest

RED, WHITE = (255, 0, 0), (255, 255, 255)
PIPS = 'type = "rect", each = "stars", box = ["{{ 10 * index }}", 20, 5, 5], fill = "red"'
TABLE = 'table = "cards.csv"'


def test_a_count_in_words_is_named_and_draws_nothing(printed, found):
    design = {"keys": TABLE, "files": {"cards.csv": "name,stars\na,2\nb,three\nc,03\nd,\n"}}
    page = printed(PIPS, **design)
    assert [sum(page(10 * at + 2, 22, piece) == RED for at in range(5)) for piece in range(4)] == [2, 0, 3, 0]
    (finding,) = found(PIPS, **design)
    assert finding["code"] == "each-of-text"
    assert "row 3" in finding["where"]
    assert '"stars" is "three"' in finding["message"]


@pytest.mark.parametrize(("cells", "codes"), [("one\nb,two", ["each-of-text"] * 2), ("sun moon\nb,sun", [])])
def test_words_may_be_counted_only_where_cells_list_them(found, cells, codes):
    findings = found(PIPS, keys=TABLE, files={"cards.csv": f"name,stars\na,{cells}\n"})
    assert {each["code"] for each in findings} == set(codes)


def test_a_doubt_names_every_row_that_raises_it(found):
    files = {"cards.csv": "name,cost\na,X\nb,2\nc,X\n"}
    (finding,) = found('type = "text", text = "{{ cost * 2 }}"', keys=TABLE, files=files)
    assert (finding["code"], len(finding["pieces"])) == ("text-as-number", 2)


def test_all_missing_pictures_icons_and_masks_are_named_at_once(refused):
    message = refused(
        'type = "image", file = "art/{{ name }}.png", size = 9',
        'type = "text", text = "Gain :gem:", markup = true, at = [30, 9]',
        'type = "image", file = "art/dot.svg", mask = "art/shield.svg", size = 9',
        keys='items = [{ name = "fox" }, { name = "owl" }]',
    )
    assert [name for name in ("fox.png", "owl.png", "gem", "shield.svg") if name not in message] == []


@pytest.mark.parametrize(
    ("layer", "key"),
    [
        ('type = "image", file = "art/dot.svg", color = "blue"', "color"),
        ('type = "image", file = "art/dot.svg", focus = [0, 0]', "focus"),
        ('type = "image", file = "art/dot.svg", inset = 9, bleed = "mirror"', "bleed"),
        ('type = "image", file = "art/dot.svg", mask = "hex", radius = 2', "radius"),
        ('type = "rect", size = 9, fill = "red", dash = [1, 1]', "dash"),
        ('type = "circle", radius = 9, inset = 3', "inset"),
        ('type = "circle", radius = 9, at = "center", inset = 3', "inset"),
        ('type = "outline", inset = 3, box = [1, 1, 9, 9]', "box"),
        ('type = "polygon", points = [[9, 9], [19, 9], [9, 19]], sides = 3', "sides"),
        ('type = "line", points = [[9, 9], [19, 9]], to = [1, 1]', "to"),
        ('type = "line", to = [9, 9], fill = "red", stroke = "blue"', "fill"),
    ],
)
def test_a_key_with_no_effect_is_named(found, layer, key):
    assert [each["where"].rpartition("].")[2] for each in found(layer) if each["code"] == "no-effect"] == [
        key
    ]


def test_a_style_may_hold_more_than_one_layer_needs(found):
    head = '[styles.ink]\ncolor = "blue"\ndash = [1, 1]\nsize = 9\n'
    assert found('type = "image", file = "art/dot.svg", box = [9, 9, 9, 9], style = "ink"', head=head) == []


@pytest.mark.parametrize("allow", ["holder", "component"])
def test_what_uses_a_group_may_allow_a_warning_inside_it(found, allow):
    head = '[groups.art]\nlayers = [{ type = "image", file = "art/a.png", size = 30, placeholder = true }]'
    layer, line = 'type = "group", use = "art"', 'allow = ["placeholder"]'
    assert [each["code"] for each in found(layer, head=head)] == ["placeholder"]
    layer, keys = (f"{layer}, {line}", "") if allow == "holder" else (layer, line)
    assert found(layer, head=head, keys=keys) == []
