import re

from printkit.core import limits, resources
from tests.docs.pages import text_of

LIMITS = {name: value for name, value in vars(limits).items() if name.isupper()}


def test_the_page_gives_every_limit_in_order():
    stated = re.findall(r"\| ([\d,]+)( MB)?(?: mm| s)? \|$", text_of("reference/limits.md"), re.M)
    assert [int(number.replace(",", "")) * (10**6 if unit else 1) for number, unit in stated] == list(
        LIMITS.values()
    )


def test_every_limit_is_in_force():
    source = "".join(
        path.read_text("utf-8") for path in (resources.DESIGNS.parent / "printkit").rglob("*.py")
    )
    assert set(LIMITS) - set(re.findall(r"limits\.(\w+)", source)) == set()
