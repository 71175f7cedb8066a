"""`--format html`: one file with the booklet's text, links and pictures."""

import base64
import io
from html.parser import HTMLParser

import pytest
from PIL import Image

import printkit
from tests.booklet.reading import DESIGN

TEXT = """
{{ contents() }}

# Play {#play}

{{ rules.motto }} <script>alert(1)</script> &lt;i&gt; A [trick](#trick), [a site](https://example.org/?a="b")
and [a trap](javascript:alert(1)).

![" onload="x]({{ piece("cards", "r") }})

| Roll | Take |
|---|---|
| 1 | 2 |

### Words

Trick
: One card each.

{{ index() }}
"""


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def values(self, name):
        return [attributes[name] for _, attributes in self.tags if name in attributes]


@pytest.fixture
def folder(write_design):
    return write_design(DESIGN, {f"rules/{lang}.md": TEXT for lang in ("en", "bg", "fa")})


def test_the_file_has_the_text_links_and_pictures_and_runs_nothing(folder, tmp_path):
    built = printkit.rules(folder, tmp_path / "out", lang="en", format="html")
    assert built.files == ("rules-en.html",)
    page = Page(built.folder / "rules-en.html")
    names = [tag for tag, _ in page.tags]
    assert not {"script", "b", "i", "link"} & set(names) and not page.values("onload")
    assert "**1. <b>a|b</b>** :coin:" in page.text and "<script>alert(1)</script> <i>" in page.text
    assert [name for name in names if name[0] == "h" and name[1:].isdigit()] == ["h1", "h2", "h3"]
    assert {"nav", "dl", "th", "figcaption"} <= set(names) and "(page" not in page.text
    links = page.values("href")
    assert [link for link in links if link[0] != "#"] == ['https://example.org/?a="b"']
    assert (
        {link[1:] for link in links if link[0] == "#"} == set(page.values("id")) == {"play", "words", "trick"}
    )
    (source,) = page.values("src")
    picture = Image.open(io.BytesIO(base64.b64decode(source.partition(",")[2]))).convert("RGB")
    assert picture.getpixel((picture.width // 2, picture.height // 2)) == pytest.approx((255, 0, 0), abs=6)


def test_it_is_an_export_that_leaves_the_pdfs_and_other_languages(folder, tmp_path):
    output = tmp_path / "out"
    printed = printkit.build(folder, output, lang="en", box=False)
    before = {name: (printed.folder / name).read_bytes() for name in printed.files}
    assert printkit.build(folder, output, lang="fa", format="html").files == ("rules-fa.html",)
    assert printkit.build(folder, output, lang="en", format="html").removed == ()
    assert {name: (printed.folder / name).read_bytes() for name in before} == before
    assert "rules-en.html" in printkit.build(folder, output, lang="en", box=False).left
    page = Page(printed.folder / "rules-fa.html")
    assert page.tags[0] == ("html", {"lang": "fa", "dir": "rtl"}) and "۲" in page.text


def test_a_fault_or_a_lack_of_rules_stops_it(run, write_design):
    outcome = run("build", write_design(DESIGN), "--format", "html")
    assert outcome.code == 2 and "rules/en.md" in outcome.err
    broken = write_design(DESIGN, {"rules/en.md": "A\n\n{{ nothing }}"})
    outcome = run("rules", broken, "--format", "html", "--lang", "en")
    assert outcome.code == 1 and "rules/en.md, line 3" in outcome.err
