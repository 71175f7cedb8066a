import pytest

from printkit.design.picture_names import named_pictures


@pytest.mark.parametrize(
    "backs",
    [
        {"fronts/1.png": "backs/1.png", "fronts/2 x3.png": "backs/2.png"},
        {"FoxFront.png": "FoxBack.png", "Setback.png": None},
        {"fox.png": "Backs/back.png"},
        {"fox.png": "Card Backs.png"},
    ],
)
def test_a_back_is_known_by_its_folder_or_its_name(backs):
    found = named_pictures([*backs, *filter(None, backs.values())])
    assert {file: back or None for file, _, _, back in found} == backs
