"""One finding for each mistake, with its code, its line and its pieces."""

import json
import pickle

import pytest

import printkit
from printkit import Finding

PALE = 'type = "text", text = "{{ title }}", color = "white"'
SIXTY = "title\n" + "".join(
    f"A rather long title, number {number}\n".replace(",", "") for number in range(60)
)


def test_one_box_too_small_for_sixty_cards_is_one_finding(found):
    (finding,) = found('type = "text", text = "{{ title }}", box = [1, 1, 20, 5]', table=SIXTY)
    assert (finding["level"], finding["code"]) == ("error", "text-overflow")
    assert finding["pieces"] == [f"cards.csv, row {row}" for row in range(2, 62)]
    assert "60 pieces: cards.csv, rows 2-61" in finding["message"]


def test_a_back_that_repeats_the_front_adds_no_finding(codes):
    assert codes(PALE, keys='back = "front"') == ["text-unreadable"]


def test_every_missing_character_is_named_at_once(found):
    (finding,) = found('type = "text", text = "{{ title }}"', table="title\n龍 and 猫\nFox\n犬\n")
    assert all(letter in finding["message"] for letter in "龍猫犬")


@pytest.mark.parametrize("command", ["check", "build"])
def test_every_missing_picture_is_named_at_once(run, write_design, command):
    cards = '[components.c]\nshape = "rect"\nsize = 50\nrange = [1, 3]\n'
    outcome = run(
        command, write_design(cards + 'front = [{ type = "image", file = "art/{{ number }}.png" }]')
    )
    assert outcome.code == 2 and outcome.err.count("\n") == 1
    assert all(f'"art/{number}.png"' in outcome.err for number in (1, 2, 3))


def test_allow_accepts_a_warning_on_its_own_layer_or_component(codes):
    allow, other = 'allow = ["text-unreadable"]', PALE + ", at = [30, 10]"
    assert codes(f"{PALE}, {allow}") == []
    assert codes(f"{PALE}, {allow}", other) == ["text-unreadable"]
    assert codes(PALE, other, keys=allow) == []
    assert codes(PALE, keys='allow = ["text-at-cut"]') == ["text-unreadable"]


def test_allow_comes_from_a_style_or_from_what_holds_a_layer(codes):
    head, allow = f"[groups.name]\nlayers = [{{ {PALE} }}]", 'allow = ["text-unreadable"]'
    group = 'type = "group", use = "name"'
    assert codes(group, head=head) == ["text-unreadable"]
    assert codes(f"{group}, {allow}", head=head) == codes(group, head=head, keys=allow) == []
    assert codes(f'{PALE}, style = "pale"', head=f"[styles.pale]\n{allow}") == []


def test_a_misspelt_code_is_named(found):
    (finding,) = found('type = "text", text = "Fox", allow = ["text-at-the-cut"]')
    assert finding["where"].endswith("front[0].allow") and '"text-at-cut"?' in finding["message"]


def test_allow_does_not_hide_an_error(codes):
    assert codes('type = "text", text = "Overflow", box = [9, 9, 2, 2], allow = ["text-overflow"]') == [
        "text-overflow"
    ]


LAYERED = """\
[components.cards]  # [not.a.table]
shape = "rect"
size = "poker"

[[components.cards.front]]
type = "text"
text = '''
[[components.cards.front]]
'''

[[components.cards.front]]
type = "text"
text = "Fox"
at = [30, 10]
%s
"""


def test_strict_fails_on_a_warning_which_knows_its_line(run, write_design):
    design = write_design(LAYERED % 'color = "white"')
    lenient, strict = run("check", design), run("check", design, "--strict", "--json")
    assert (lenient.code, strict.code) == (0, 1)
    assert "(line 11) [text-unreadable]" in lenient.out
    verdict = json.loads(strict.out)
    assert (verdict["ok"], verdict["findings"][0]["line"]) == (False, 11)


@pytest.mark.parametrize("slip", ["sise = 9", 'color = "whte"', "size = [1]"])
def test_a_fault_at_a_key_names_its_line(run, write_design, slip):
    outcome = run("build", write_design(LAYERED % slip))
    assert outcome.code == 2 and "(line 15)" in outcome.err


def test_a_finding_still_unpacks_as_three_and_keeps_the_rest():
    finding = Finding("warning", "here", "this", "text-tiny", 4, ["a"])
    assert tuple(finding) == ("warning", "here", "this")
    for copy in (pickle.loads(pickle.dumps(finding)), finding.replace(), Finding(**finding.as_json())):
        assert (copy.code, copy.line, copy.pieces) == ("text-tiny", 4, ("a",))


@pytest.mark.parametrize(
    ("head", "code"),
    [("[print]\nmargin = 90", "does-not-fit"), ('[print]\nprinter = "attic"', "print-option")],
)
def test_check_finds_what_would_stop_a_build(load, tmp_path, head, code):
    design = load(head=head + "\nbox = false\nskip = 50")
    with pytest.raises(printkit.InputError) as caught:
        printkit.build(design, tmp_path)
    verdict = printkit.check(design)
    assert not verdict["ok"]
    assert (verdict["findings"][0]["code"], verdict["findings"][0]["message"]) == (code, caught.value.message)


def test_a_style_whose_name_looks_like_a_place_still_gets_its_line(refusal):
    message = refusal(head='[styles."a.b, row 2"]\nsize = 9\nbolt = true')
    assert 'unknown key "bolt"' in message and message.endswith("(line 3)")


@pytest.mark.parametrize("command", [["build", "--no-box"], ["stats"], ["odds", "--draw", "1"]])
def test_every_command_merges_the_rows_of_one_mistake(run, write_design, command):
    table = "name,cost\na,1\nb,l\nc,2\nd,3\ne,l\nf,4\ng,5\nh,6\ni,7\n"
    design = '[components.cards]\nshape = "rect"\nsize = "poker"\ntable = "cards.csv"'
    outcome = run(command[0], write_design(design, {"cards.csv": table}), *command[1:])
    assert outcome.err.count("[text-as-number]") == 1 and "cards.csv, rows 3, 6" in outcome.err
