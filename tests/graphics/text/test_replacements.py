import pytest

from printkit.graphics.text.markup import Replacements

TABLE = {
    "Burn": "[Burn]{burn}",
    "Burn all": "ALL",
    "burn": "b",
    "coin": ":coin:",
    "{gold}": "coin",
    "%n": "\n",
    "کارت": "K",
    "火": "F",
}


@pytest.mark.parametrize(
    ("typed", "replaced"),
    [
        ("Burn, Burning, reBurn, Burn's", "[Burn]{burn}, Burning, reBurn, [Burn]{burn}'s"),
        ("Burn all", "ALL"),
        ("Burn allies", "[Burn]{burn} allies"),
        ("2{gold}{gold}s", "2coincoins"),
        ("land%nBurn%nThen", "land\n[Burn]{burn}\nThen"),
        ("coin :coin: [x]{burn} [y]{gold}", ":coin: :coin: [x]{burn} [y]coin"),
        ("کارت، کارت\u200cها کارتی", "K، کارت\u200cها کارتی"),
        ("大火事", "大F事"),
    ],
)
def test_one_pass_longest_first_whole_words(typed, replaced):
    assert Replacements(TABLE, ["burn"]).apply(typed) == replaced


def test_a_text_cannot_grow_past_the_limit():
    with pytest.raises(ValueError, match="limit of 20,000 characters"):
        Replacements({"+": "x" * 15_000}, []).apply("+" * 15_000)
