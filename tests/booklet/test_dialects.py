import pytest

from tests.booklet.reading import texts


def test_front_matter_footnotes_and_tasks_are_set(booklet):
    text = "---\ntitle: Hidden\ntags:\n  - a\n---\n# A\n\n"
    text += "Rule[^b] and aside^[Second].\n\n- [ ] todo\n\n[^b]: First\n\nLast"
    page = " ".join(texts(booklet(text))[1].split())
    assert "Hidden" not in page and "Rule¹ and aside²." in page and "☐ todo" in page
    assert page.index("Last") < page.index("First") < page.index("Second")


def test_a_text_between_two_rules_is_not_front_matter(booklet):
    assert "Kept" in texts(booklet("---\nKept words\n\n---\nMore"))[1]


@pytest.mark.parametrize(
    "markup",
    ["~~old~~", "==new==", "<b>", "<img src=a.png>", "![[a.svg]]", "[[Page]]", "[^1]", "$$x$$", "%%c%%"],
)
def test_markup_that_is_not_set_is_named(attempt, markup):
    files, (finding,) = attempt(f"# A\n\nSee {markup} here.\n\n`{markup}`")
    assert (finding.code, finding.where) == ("booklet-markup", "rules/en.md, line 3") and files
    assert markup in finding.message


def test_a_footnote_that_is_left_out_is_named(attempt):
    (finding,) = attempt("Text\n\n[^lost]: A rule")[1]
    assert finding.where == "rules/en.md, line 3" and "[^lost]" in finding.message
