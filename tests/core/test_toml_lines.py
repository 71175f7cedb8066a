import tomllib

import pytest

from printkit.core import resources
from printkit.core.toml_lines import key_lines

TEXT = '''\
a.b = "x = [" # c = 1
[t."u v"]
list = [
  { k = [1, 2], "q" = { r = 'it"s' } },  # ]
  """two
lines""", { k = 2 },
]
[[t.w]]
[[t.w]]
k = 1979-05-27 07:32:00
[[t.w.x]]
[t.w.y]
k = {}
'''


@pytest.mark.parametrize(
    ("steps", "line"),
    [
        (("a", "b"), 1),
        (("t", "u v", "list", 0, "q", "r"), 4),
        (("t", "u v", "list", 2, "k"), 6),
        (("t", "w", 0), 8),
        (("t", "w", 1, "k"), 10),
        (("t", "w", 1, "x", 0), 11),
        (("t", "w", 1, "y", "k"), 13),
    ],
)
def test_a_keys_line(steps, line):
    assert key_lines(TEXT)[steps] == line


def paths(value, steps=()):
    inner = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return {path for step, each in inner for path in {(*steps, step), *paths(each, (*steps, step))}}


@pytest.mark.parametrize(
    "text", [TEXT, *(path.read_text("utf-8") for path in resources.DESIGNS.glob("*/*.toml"))], ids=len
)
def test_every_key_that_tomllib_reads_is_found(text):
    assert set(key_lines(text)) == paths(tomllib.loads(text))
