"""Text is judged by where its ink falls, and not by its box."""

import pytest

TOP = 'type = "text", text = "{{ title }}", at = [31, 12], size = 16'
LOW = 'type = "text", text = "{{ title }}", at = [31, 60], size = 16'
WHITE = ', color = "white"'
NAVY = 'type = "fill", fill = "navy"'


def picture(name):
    return f'type = "image", file = "art/{name}", inset = -3, fit = "stretch"'


@pytest.mark.parametrize(
    "layers",
    [
        [TOP + WHITE],
        [NAVY, TOP],
        ['type = "fill", fill = "gold"', TOP + WHITE],
        [TOP + ", opacity = 0.1"],
        [picture("night.png"), TOP],
        [picture("night.svg"), TOP],
        [picture("night.png"), LOW + WHITE],
        [NAVY, 'type = "rect", inset = 5, fill = "white", opacity = 0.95', TOP + WHITE],
        [TOP + WHITE + ', stroke = "white"'],
        ['type = "circle", at = [31, 12], radius = 9, fill = "black"', TOP + ", rotate = 40"],
        # Only its first word is lost.
        [
            'type = "rect", box = [4, 4, 18, 20], fill = "black"',
            'type = "text", text = "Lost and then found again", box = [5, 8, 55, 9]',
        ],
    ],
)
def test_text_that_is_lost_in_its_ground(codes, layers):
    assert codes(*layers) == ["text-unreadable"]


@pytest.mark.parametrize(
    "layers",
    [
        [NAVY, TOP + WHITE],
        [TOP + WHITE + ', stroke = "black"'],
        [picture("night.png"), TOP + WHITE, LOW],
        [picture("night.svg"), TOP + WHITE, LOW],
        [NAVY, 'type = "rect", inset = 5, fill = "white", opacity = 0.8', TOP],
        # The boxes meet the paint, but no letter does.
        [LOW, picture("banner.png")],
        [LOW, picture("frame.svg")],
        [LOW, 'type = "outline", inset = 3, stroke = "black", stroke_width = 2'],
        [LOW, 'type = "rect", inset = 5, fill = "gold", opacity = 0.3'],
        ['type = "text", text = "a", box = [5, 5, 53, 78]', 'type = "text", text = "b", inset = 5'],
        ['type = "text", text = "TA", at = [31, 44], size = 90', 'type = "text", text = "x", at = [14, 50]'],
        ['type = "text", text = "{{ title }}", inset = 0.5'],
        # A shadow made by hand, a watermark, and a number on a sign.
        [TOP + ', color = "gray", offset = [0.3, 0.3]', TOP],
        ['type = "text", text = "7", at = [31, 60], size = 90, opacity = 0.4', LOW],
        ['type = "text", text = "●", size = 90', 'type = "text", text = "3"' + WHITE],
        ['type = "text", text = "Pattern pattern pattern pattern", at = "center", size = 20, clip = true'],
        ['type = "text", text = "Hm", box = [1.5, 1.5, 60, 20]'],
    ],
)
def test_no_false_alarm(codes, layers):
    assert codes(*layers) == []


@pytest.mark.parametrize(
    "cover",
    [
        NAVY,
        picture("banner.png"),
        picture("night.svg"),
        'type = "circle", at = [27, 12], radius = 3, fill = "red"',
    ],
)
def test_hidden_text_names_what_hides_it(found, cover):
    (finding,) = found(TOP, cover)
    assert finding["code"] == "text-hidden"
    assert finding["where"].endswith("front[0]") and "components.cards.front[1]" in finding["message"]


def test_only_the_piece_whose_letters_collide_is_named(found):
    cost = 'type = "text", text = "7", at = [48, 12], size = 18, color = "red"'
    (finding,) = found(TOP, cost, table="title\nFox\nWarden of the Gate\nHen\n")
    assert (finding["code"], finding["pieces"]) == ("text-collides", ["cards.csv, row 3"])


@pytest.mark.parametrize(
    ("layer", "code"),
    [
        ('type = "text", text = "gypsy jig\\nHillbilly", line_height = 0.5', "text-collides"),
        ('type = "text", text = "{{ value }}", each = ["Fox", "Hen"]', "text-collides"),
        ('type = "text", text = "Hm", box = [0.5, 20, 60, 20]', "text-at-cut"),
        ('type = "text", text = "Hmm", at = [61.3, 44], rotate = 90', "text-at-cut"),
        ('type = "text", text = "Hm", size = 3', "text-tiny"),
    ],
)
def test_a_text_at_fault_by_itself(codes, layer, code):
    assert codes(layer) == [code]


def test_the_cut_of_a_round_piece_is_not_its_box(run, write_design):
    coin = '[components.coins]\nshape = "circle"\nsize = 30\nfront = [{ type = "text", text = "8", at = %s }]'
    assert "text-at-cut" in run("check", write_design(coin % [5.8, 5.8])).out
    assert "no findings" in run("check", write_design(coin % [15, 4])).out


def test_persian_is_quoted_in_reading_order(found):
    (finding,) = found(TOP + WHITE, head='[game]\nlanguages = ["fa"]', table="title\nروباه\n")
    assert '"روباه"' in finding["message"]


def test_a_curved_text_is_one_text(found, codes):
    (finding,) = found('type = "text", text = "Raise the lamp", arc = 20' + WHITE)
    assert '"Raise' in finding["message"] and 'lamp"' in finding["message"]
    assert (
        codes('type = "text", text = "روباه قرمز", arc = 12, size = 20', head='game.languages = ["fa"]') == []
    )


def test_letters_are_not_hidden_by_their_own_gradient(codes):
    gradient = '{ gradient = ["red", "blue"] }'
    assert codes(f"{TOP}, fill = {gradient}", f'type = "text", text = "Hm", fill = {gradient}') == []


def test_a_sign_that_an_empty_cell_leaves_alone(found, codes):
    table, bonus = "title,bonus\nFox,2\nHen,\n", 'type = "text", text = "+{{ bonus }}"'
    (finding,) = found(bonus, table=table)
    assert (finding["code"], finding["pieces"]) == ("lone-sign", ["cards.csv, row 3"])
    assert codes(bonus + ', when = "bonus"', table=table) == []
